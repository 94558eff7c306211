/* The types and the default machine, and a delay slot at -O0. */
/* { dg-options "" } */
/* { dg-final { scan-assembler {\.module\tfp=xx} } } */
/* { dg-final { scan-assembler {\.nan\tlegacy} } } */
/* { dg-final { scan-assembler {\tjr\t\$ra\n\tnop\n} } } */

#if __mips_isa_rev != 2 || __mips_fpr != 0 || !defined __PIE__ || !defined __mips_hard_float || _MIPS_SIM != _ABIO32
#error "other defaults"
#endif
_Static_assert((char)-1 < 0 && sizeof(long double) == sizeof(double), "");

int next(int a) { return a + 1; }
