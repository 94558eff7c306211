/* { dg-options "-O2 -march=rv64gc_xtheadbb -minline-strlen" } */
/* { dg-final { check-function-bodies "**" "" } } */

/*
** has_zero:
**	th.tstnbz\t(a\d),a0
**	snez\ta0,\1
**	ret
*/
int has_zero (unsigned long x) { return ((x - 0x0101010101010101) & ~x & 0x8080808080808080) != 0; }

unsigned long length (const char *s) { return __builtin_strlen (s); }

/* { dg-final { scan-assembler-times {th\.tstnbz} 3 } } */
/* { dg-final { scan-assembler-not {call|tail} } } */
