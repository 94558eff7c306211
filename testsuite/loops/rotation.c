/* { dg-options "-O1 -fdump-tree-ch-details" } */
struct node { struct node *next; };
int length (struct node *p) { int n = 0; while (p) p = p->next, n++; return n; }
int bottom_tested (struct node *p) { int n = 0; do p = p->next, n++; while (p); return n; }

/* { dg-final { scan-tree-dump-times "moved the test of the loop" 1 ch } } */
