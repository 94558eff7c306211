/* { dg-options "-O2 -march=rv64gc_zbb_zbs_zicond" } */
/* { dg-final { check-function-bodies "**" "" } } */

/*
** mask_if_clear:
**	bext\t(a\d),a0,a1
**	addiw?\ta0,\1,-1
**	ret
*/
long mask_if_clear (long x, int bit) { return x & 1ul << bit ? 0 : -1; }

/*
** unless_negative:
**	srai\t(a\d),a0,63
**	andn\ta0,a1,\1
**	ret
*/
long unless_negative (long x, long y) { return x >= 0 ? y : 0; }

/*
** shift_if:
**	czero.eqz\t(a\d),a1,a2
**	sll\ta0,a0,\1
**	ret
*/
long shift_if (long x, long count, long c) { return c ? x << count : x; }

long and_if (long x, long y, long c) { return c ? x & y : x; }
/* { dg-final { scan-assembler-times {czero} 2 } } */

void take (void);
void two_bits (long x) { if ((x & (1ul << 33 | 16)) == 1ul << 33) take (); }
/* { dg-final { scan-assembler-times {bexti} 2 } } */
