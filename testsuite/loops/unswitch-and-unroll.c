/* { dg-options "-O3 -fdump-tree-unswitch-details -fdump-tree-unroll-details" } */
void scale (long *p, long *q, int n, int both) { for (int i = 0; i < n; i++) { p[i] *= 3; if (both) q[i] *= 5; } }

/* { dg-final { scan-tree-dump-times "unswitched" 1 unswitch } } */
/* { dg-final { scan-tree-dump-times "unrolled the loop" 2 unroll } } */
