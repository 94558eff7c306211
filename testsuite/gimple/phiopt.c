/* { dg-options "-O2 -march=rv64gc_zbb -fdump-tree-optimized" } */
long least (long a, long b) { if (a < b) return a; return b; }
long magnitude (long a) { return a < 0 ? -a : a; }
int truth (int a, int b) { if (a == b) return 1; return 0; }
int digit (int c) { return c >= '0' && c <= '9'; }
/* { dg-final { scan-tree-dump-not " if " "optimized" } } */
/* { dg-final { scan-tree-dump-times "= min " 1 "optimized" } } */
/* { dg-final { scan-tree-dump-times "= abs " 1 "optimized" } } */
