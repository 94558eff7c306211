/* { dg-options "-O2 -fdump-tree-optimized" } */
void opaque (int *);
void overwritten (int *p, int c) { *p = 111; if (c) *p = 1; else *p = 2; }
void dying (void) { int x; opaque (&x); x = 111; }
void unread (int i) { int a[8]; a[i] = 111; }

int read_between (int *p, int *q) { *p = 222; int x = *q; *p = 1; return x; }
void one_path (int *p, int c) { *p = 222; if (c) *p = 1; }
void is_volatile (volatile int *p) { *p = 222; *p = 1; }
/* { dg-final { scan-tree-dump-not "111:si" "optimized" } } */
/* { dg-final { scan-tree-dump-times "222:si" 3 "optimized" } } */
