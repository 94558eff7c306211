/* { dg-additional-options "-march=mips32r2_xacme --md=$srcdir/support/acme.md" } */
/* { dg-final { scan-assembler-times {\tjr\t\$ra\n\tudi0\t\$a0,\$a1,\$v0,0} 2 } } */

#if __acme__
int plain(int a, int b) { return ~a & b; }
int by_name(int a, int b) { return __builtin_acme_andn(a, b); }
#endif
