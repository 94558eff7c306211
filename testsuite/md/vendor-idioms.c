/* { dg-options "-O2 -dp --md=$srcdir/support/vendor.md" } */

unsigned long narrow (unsigned long x) { return (unsigned short) x; }
long subtract (long a, long b) { return a - (b << 3); }
long subtract_too_far (long a, long b) { return a - (b << 8); }
long nand (long a, long b) { return ~(a & b); }
long nand_small (long a) { return ~(a & 21); }
long tag (long a) { return __builtin_v_tag (a); }
long tag_and_add (long sum, long a) { return sum + __builtin_v_tag (a); }
unsigned long scale (unsigned long a, unsigned long b) { return (a << 9) - (b << 9); }
void leave (void) { __builtin_v_leave (); }

/* { dg-final { scan-assembler {\tv\.zext\t\w+,16\M} } } */
/* { dg-final { scan-assembler-times {\tv\.subsl\t} 1 } } */
/* { dg-final { scan-assembler {(?n)\tv\.nand\ta0,a0,a1\s.*\*nand/0 .*vendor\.md:\d+$} } } */
/* { dg-final { scan-assembler {(?n)\tv\.nandi\ta0,a0,21\s.*\*nand/1} } } */
/* { dg-final { scan-assembler {\tv\.tag\ta0,a0\M} } } */
/* { dg-final { scan-assembler {\tv\.tagacc\ta0,a1\M} } } */
/* { dg-final { scan-assembler {\tv\.leave\M} } } */
/* { dg-final { scan-assembler-times {\tslli\t\w+,\w+,9\M} 1 } } */
