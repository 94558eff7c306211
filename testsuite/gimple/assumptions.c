/* What a branch to __builtin_unreachable says is used, and then the branch is dropped.  */
/* { dg-options "-O2 -fdump-tree-optimized" } */
int small (unsigned x) { if (x > 9) __builtin_unreachable (); return x < 20; }
int unused (int a, int b) { if (a == b) __builtin_unreachable (); return a; }
/* { dg-final { scan-tree-dump-not { if |unreachable|ltu|leu} "optimized" } } */
/* { dg-final { scan-tree-dump {return 1} "optimized" } } */
