/* { dg-options "-O2 -fno-tree-pre -fdump-tree-lim-details" } */
long total, scale;
void accumulate (const int *p, int n, long a, long b) { for (int i = 0; i < n; i++) total += p[i] * (a / b) + scale; }

/* The store may change what is loaded.  */
void aliased (long *p, long *q, int n) { for (int i = 0; i < n; i++) *p += q[i] * q[0]; }

/* { dg-final { scan-tree-dump-times {moved out of the loop[^\n]* div } 1 lim } } */
/* { dg-final { scan-tree-dump-times {moved out of the loop[^\n]* load } 1 lim } } */
/* { dg-final { scan-tree-dump-times "kept in a register" 1 lim } } */
