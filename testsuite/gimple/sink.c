/* { dg-options "-O2 -fdump-tree-sink2-details" } */
void use (int);
void product (int a, int b, int c) { int x = a * b; if (c) use (x); }
void overwritten (int *p, int *q, int c) { int x = *p; *q = 0; if (c) use (x); }
/* { dg-final { scan-tree-dump "moved to \[^\n\]* = mul" "sink2" } } */
/* { dg-final { scan-tree-dump-not "moved to \[^\n\]* = load" "sink2" } } */
