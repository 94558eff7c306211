/* Where ree has not, dsext deletes the extension of what is extended on every path, and only that.  */
/* { dg-options "-O2 -fno-ree -fdump-rtl-dsext-details" } */
/* { dg-final { scan-rtl-dump "is redundant" "dsext" } } */
/* { dg-final { scan-assembler-times {sext\.w} 1 } } */

int next (void);

long sum (int *p, int n)
{
  int total = 0;
  while (n--)
    total += *p++;
  return total;
}

long truncated_on_one_path (long x, int c)
{
  int value = x;
  if (c)
    value = next ();
  return value;
}
