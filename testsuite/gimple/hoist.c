/* { dg-options "-O2 -fdump-tree-hoist-details" } */
void left (int), right (int);
void both (int *p, int a, int c) { if (c) left (*p * a); else right (a * *p); }
void written (short *p, short *q, int c) { if (c) left (*p); else { *q = 0; right (*p); } }
/* { dg-final { scan-tree-dump-times "moved to" 2 "hoist" } } */
