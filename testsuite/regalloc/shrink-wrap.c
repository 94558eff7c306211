/* { dg-do compile } */
/* { dg-options "-O2 -fshrink-wrap-separate -fno-pie -fno-asynchronous-unwind-tables" } */
/* { dg-final { check-function-bodies "**" "" } } */

long slow(long);

/*
** fast_path:
**	b(gez?|ltz?)\t.*
** (
**	addi\ta0,a0,1
**	ret
** |
**	ret
** )
**	...
*/
long fast_path(long x) {
  if (__builtin_expect(x >= 0, 1))
    return x + 1;
  return slow(x) + slow(x + 5) * x;
}

/* The first call needs the frame and ra, but only the rare path needs s registers. */
/*
** separate:
**	addi\tsp,sp,-[0-9]+
**	sd\tra,[0-9]+\(sp\)
**	call\tslow
**	b(gez?|ltz?)\t.*
**	ld\tra,[0-9]+\(sp\)
**	addi\tsp,sp,[0-9]+
**	ret
**	...
**	sd\ts[0-9],[0-9]+\(sp\)
**	...
*/
long separate(long x) {
  long y = slow(x);
  if (__builtin_expect(y < 0, 0))
    for (long i = y; i != 0; i++)
      y += slow(i);
  return y;
}
