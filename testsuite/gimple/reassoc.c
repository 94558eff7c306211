/* { dg-do run } */
/* { dg-options "-O2 -fdump-tree-reassoc-details" } */
#define KEEP __attribute__ ((noipa))
KEEP int constants (int a, int b) { return a + 100 + b + 23; }
KEEP unsigned cancels (unsigned a, unsigned b, unsigned c) { return a - b - c + b; }
KEEP void invariant (int *p, int n, int a, int b) { for (int i = 0; i < n; i++) p[i] = p[i] - a + b; }

int main (void)
{
  int x[2] = { 10, 20 };
  invariant (x, 2, 3, 1);
  return constants (1, 2) != 126 || cancels (9, 5, 2) != 7 || x[0] != 8 || x[1] != 18;
}
/* { dg-final { scan-tree-dump-times "simplified" 3 "reassoc" } } */
