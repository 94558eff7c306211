/* { dg-options "-O2 -fdump-tree-optimized" } */
void not_removed (void);
static const char word[] = "hello";

void strings (void)
{
  const char *p = word;
  if (__builtin_strlen (p + 1) != 4 || __builtin_strcmp (p, "help") >= 0 || __builtin_strchr (p, 'l') != p + 2)
    not_removed ();
}

unsigned bits (float f) { unsigned u; __builtin_memcpy (&u, &f, sizeof u); return u; }
double fused (double a, double b, double c) { return c - a * b; }
/* { dg-final { scan-tree-dump-not "call |slot" "optimized" } } */
/* { dg-final { scan-tree-dump-times "= fma " 1 "optimized" } } */
