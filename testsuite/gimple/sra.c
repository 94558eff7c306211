/* Aggregates become values through block copies, fills and type punning.  */
/* { dg-do run } */
/* { dg-options "-O2 -fdump-tree-optimized" } */
#define KEEP __attribute__ ((noipa))

struct pair { int a; short b; char c; };
union pun { float f; unsigned u; unsigned char bytes[4]; };

KEEP int copied (struct pair *p, int flag)
{
  struct pair x = *p, y = { 0 };
  if (flag)
    y = x;
  y.b++;
  *p = y;
  return y.a + y.c;
}

KEEP unsigned punned (float f)
{
  union pun p = { .f = f };
  p.bytes[1] = 0x55;
  return p.u;
}

int main (void)
{
  static struct pair p = { 5, 6, 7 };
  if (copied (&p, 1) != 12 || p.b != 7 || p.c != 7) return 1;
  if (copied (&p, 0) != 0 || p.a != 0 || p.b != 1) return 2;
  return punned (1.0f) != 0x3f805500;
}
/* { dg-final { scan-tree-dump-not "slot" "optimized" } } */
