/* Without types to go by, accesses are still apart by offset and by object.  */
/* { dg-options "-O2 -fno-strict-aliasing -fdump-tree-optimized" } */
void not_removed (void), must_stay (void);
int first, second;

void offsets (int *p) { p[0] = 1; p[1] = 2; if (p[0] != 1) not_removed (); }
void symbols (void) { first = 1; second = 2; if (first != 1) not_removed (); }
int *allocation (int *q) { int *p = __builtin_malloc (4); *p = 1; *q = 2; if (*p != 1) not_removed (); return p; }
void loaded (int **q, int i) { int a[4]; a[i] = 1; **q = 2; if (a[i] != 1) not_removed (); }

void types (int *p, float *q) { *p = 1; *q = 2; if (*p != 1) must_stay (); }
void either (int c) { first = 1; *(c ? &first : &second) = 2; if (first != 1) must_stay (); }
/* { dg-final { scan-tree-dump-not "call @not_removed" "optimized" } } */
/* { dg-final { scan-tree-dump-times "call @must_stay" 2 "optimized" } } */
