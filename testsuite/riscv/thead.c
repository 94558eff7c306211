/* Each XThead instruction is chosen from plain C.  */
/* { dg-options "-O2 -march=rv64gc_xthead" } */
/* { dg-do assemble } */
/* { dg-final { check-function-bodies "**" "" } } */

/*
** scale:
**	th.addsl\ta0,a0,a1,2
**	ret
*/
long scale (long a, long b) { return a + (b << 2); }

/*
** field:
**	th.extu\ta0,a0,23,4
**	ret
*/
long field (long x) { return x >> 4 & 0xfffff; }

/*
** signed_field:
**	th.ext\ta0,a0,60,6
**	ret
*/
long signed_field (unsigned long x) { return (long) (x << 3) >> 9; }

/*
** rotate:
**	th.srriw\ta0,a0,27
**	ret
*/
unsigned rotate (unsigned x) { return x << 5 | x >> 27; }

/*
** bit:
**	th.tst\ta0,a0,40
**	ret
*/
long bit (long x) { return (x & 1l << 40) != 0; }

/*
** leading_ones:
**	th.ff0\ta0,a0
**	ret
*/
long leading_ones (long x) { return __builtin_clzl (~x); }

/*
** accumulate:
**	th.mulaw\ta0,a[12],a[12]
**	ret
*/
int accumulate (int sum, int a, int b) { return sum + a * b; }

/*
** choose:
**	th.mveqz\ta0,a2,a1
**	ret
*/
long choose (long x, long c, long y) { return c == 0 ? y : x; }

/*
** element:
**	th.lurh\ta0,a0,a1,1
**	ret
*/
long element (short *p, unsigned i) { return p[i]; }

/*
** store_pair:
**	th.sdd\ta1,a2,\(a0\),3,4
**	ret
*/
void store_pair (long *p, long a, long b) { p[6] = a, p[7] = b; }

/*
** clean:
**	th.dcache.cva\ta0
**	th.sync.i
**	ret
*/
void clean (unsigned long at) { __builtin_riscv_th_dcache_cva (at), __builtin_riscv_th_sync_i (); }
