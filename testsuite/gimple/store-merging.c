/* { dg-do run } */
/* { dg-options "-O2 -fdump-tree-store_merging-details" } */
#define KEEP __attribute__ ((noipa))
struct s { long first; char a, b; short c; int d; };

KEEP void merged (struct s *p) { p->b = 2; p->first = 9; p->a = 1; p->c = 3; p->d = 0; }
KEEP int read_between (struct s *p, char *q) { p->a = 5; int seen = *q; p->b = 6; return seen; }
KEEP void unaligned (char *p) { p[0] = 7; p[1] = 8; }

int main (void)
{
  static struct s s = { .d = -1 };
  merged (&s);
  if (s.a != 1 || s.b != 2 || s.c != 3 || s.d != 0) return 1;
  if (read_between (&s, &s.a) != 5) return 2;
  unaligned ((char *) &s + 1);
  return s.first != 0x080709;
}
/* { dg-final { scan-tree-dump-times "become one of" 1 "store_merging" } } */
