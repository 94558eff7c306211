/* { dg-options "-march=rv64gc_xaddress --md=$srcdir/addressing.md" } */
#include "support/check.h"

KEEP long
sum (const long *p, const long *end)
{
  long total = 0;
  while (p != end)
    total += *p++;
  return total;
}

KEEP void
count_up (long *p, long *end)
{
  for (long value = 1; p != end; value += value)
    *p++ = value;
}

KEEP void
scatter (long *table, const long *offsets, long count)
{
  for (long i = 0; i < count; i++)
    *(long *) ((char *) table + offsets[i]) = i;
}

KEEP long fetch (const char *table, long offset) { return *(const long *) (table + offset); }

int
main (void)
{
  long values[4], offsets[3] = { 16, 0, 8 };
  count_up (values, values + 4);
  CHECK (sum (values, values + 4) == 15);
  scatter (values, offsets, 3);
  CHECK (values[0] == 1 && values[1] == 2 && values[2] == 0 && fetch ((char *) values, 24) == 8);
  return 0;
}

/* { dg-final { scan-assembler {\tld\.post\t\w+,8\(} } } */
/* { dg-final { scan-assembler {\tsd\.post\t\w+,8\(} } } */
/* { dg-final { scan-assembler {\tsd\.x\t} } } */
/* { dg-final { scan-assembler {\tld\.x\ta0,a0,a1\n} } } */
