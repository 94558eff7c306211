/* Loads go where offsets, types, restrict or privacy keep a store away, and stay where nothing does.  */
/* { dg-options "-O2 -fdump-tree-optimized" } */
struct s { int a, b; };
void opaque (void), not_removed (void), must_stay (void);

void members (struct s *p, struct s *q) { p->a = 1; q->b = 2; if (p->a != 1) not_removed (); }
void types (int *p, float *q) { *p = 1; *q = 2; if (*p != 1) not_removed (); }
void restricted (int *restrict p, int *q) { *p = 1; *q = 2; if (*p != 1) not_removed (); }
void private (int i) { int a[4]; a[i] = 1; opaque (); if (a[i] != 1) not_removed (); }
void joined (int *p, long *q, int c) { int x = *p; if (c) *q = 0; if (*p != x) not_removed (); }
void constant (void) { static const short t[] = { 3, 4 }; opaque (); if (t[1] != 4) not_removed (); }
void ordered (int a, int b) { if (a < b) { opaque (); if (b <= a) not_removed (); } }

void same_type (int *p, int *q) { *p = 1; *q = 2; if (*p != 1) must_stay (); }
void bytes (int *p, char *q) { *p = 1; *q = 2; if (*p != 1) must_stay (); }
void member (struct s *p, int *q) { p->b = 1; *q = 2; if (p->b != 1) must_stay (); }
void escaped (int **p) { int x = 1; *p = &x; opaque (); if (x != 1) must_stay (); }
/* { dg-final { scan-tree-dump-not "call @not_removed" "optimized" } } */
/* { dg-final { scan-tree-dump-times "call @must_stay" 4 "optimized" } } */
