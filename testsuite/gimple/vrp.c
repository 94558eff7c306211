/* { dg-options "-O2 -fdump-tree-optimized" } */
void use (int), not_removed (void), must_stay (void);

void range (int x) { if (x > 10 && x < 20 && x * 2 > 40) not_removed (); }
void bits (int x) { if (((x << 3) + 4) & 3) not_removed (); }
void counter (int n) { for (int i = 0; i < n; i++) { use (i); if (i < 0) not_removed (); } }
void flag (int n) { int f = 0; while (n--) { use (f); if (f) f = 2; } if (f) not_removed (); }
void dereferenced (int *p) { use (*p); if (!p) not_removed (); }
void cases (unsigned x) { switch (x & 3) { case 0: use (7); case 1: use (8); break; case 9: not_removed (); } }

void wraps (unsigned x) { if (x > 10 && x + 1 < 10) must_stay (); }
void narrow (unsigned char c) { if ((signed char) c < 0) must_stay (); }
/* { dg-final { scan-tree-dump-not "call @not_removed" "optimized" } } */
/* { dg-final { scan-tree-dump-times "call @must_stay" 2 "optimized" } } */
