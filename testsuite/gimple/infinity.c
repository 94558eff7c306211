/* { dg-options "-O2 -fdump-tree-optimized" } */
int above (double x) { return x > __builtin_inf (); }
int below (float x) { return x < -__builtin_inff (); }
int largest (double x) { return x > __DBL_MAX__; }
/* { dg-final { scan-tree-dump-times "= \[gl\]t " 1 "optimized" } } */
