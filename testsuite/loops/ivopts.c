/* { dg-options "-O2" } */

/* The counter gives way to a pointer, even though it is unsigned.  */
long sum (int *a, unsigned n) { long s = 0; for (unsigned i = 0; i < n; i++) s += a[i]; return s; }

/* The stride is not a constant.  */
long column (long *a, int n, int width) { long s = 0; for (int i = 0; i < n; i++) s += a[i * width]; return s; }

/* { dg-final { scan-tree-dump-times {: 0 kept, 1 new} 1 ivopts } } */
/* { dg-additional-options "-fdump-tree-ivopts-details" } */
/* { dg-final { scan-assembler-not {\tmulw?\t} } } */
