/* The second load fills the first one's latency, though not past a store that may alias it. */
/* { dg-options "-O2" } */
/* { dg-final { check-function-bodies "**" "" } } */

/*
** independent:
**	ld	.*
**	ld	.*
**	...
*/
long independent(long *p, long *q) {
  long first = *p >> 3;
  return first ^ *q;
}

/*
** dependent:
**	ld	.*
**	srai	.*
**	sd	.*
**	ld	.*
**	ret
*/
long dependent(long *p, long *q) {
  *p >>= 3;
  return *q;
}
