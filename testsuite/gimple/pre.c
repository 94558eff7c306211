/* { dg-do run } */
/* { dg-options "-O2 -fdump-tree-pre-details" } */
#define KEEP __attribute__ ((noipa))
volatile int trace;
KEEP void change (int *p) { *p += 10; }

KEEP int reloaded (int *p)
{
  if (*p > 3)
    change (p);
  return *p;
}

KEEP int product (int a, int b, int c)
{
  if (c)
    trace = a * b;
  return a * b;
}

int main (void)
{
  int small = 1, large = 4;
  return reloaded (&small) != 1 || reloaded (&large) != 14 || product (3, 4, 0) != 12 || product (5, 4, 1) != 20;
}
/* { dg-final { scan-tree-dump "a phi replaces \[^\n\]* = load" "pre" } } */
/* { dg-final { scan-tree-dump "a phi replaces \[^\n\]* = mul" "pre" } } */
