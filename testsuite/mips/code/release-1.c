/* { dg-additional-options "-march=mips32" } */
/* { dg-final { scan-assembler-not {\t(ext|ins|seb|rotr|wsbh|mthc1)\t} } } */
/* { dg-final { scan-assembler {\tmtc1\t\$a\d,\$f1\n} } } */

#if __mips_isa_rev != 1 || __mips_fpr != 32
#error "the macros are those of Release 2"
#endif

unsigned all(unsigned x, unsigned y) { return (x >> 3 & 511) + (signed char)y + __builtin_bswap32(x) + (y >> 7 | y << 25); }
double second(int unused, double x) { return x; }
