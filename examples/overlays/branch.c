/* { dg-options "-march=rv64gc_xbranch --md=$srcdir/branch.md" } */
#include "support/check.h"

volatile long count;

#define TEN_TIMES(x) x x x x x x x x x x

KEEP void
near (long flags)
{
  if (flags & 1 << 20)
    count++;
}

/* The body is much longer than the branch can reach. */
KEEP void
far (long flags)
{
  if (flags & 1 << 20)
    {
      TEN_TIMES (TEN_TIMES (TEN_TIMES (count++;)))
    }
  count += 2;
}

int
main (void)
{
  near (~(1L << 20));
  CHECK (count == 0);
  near (1L << 20);
  CHECK (count == 1);
  far (0);
  CHECK (count == 3);
  far (-1);
  CHECK (count == 1005);
  return 0;
}

/* { dg-final { scan-assembler-times {\tbb[cs]\ta0,x20,} 2 } } */
/* { dg-final { scan-assembler-times {(?n)\tbb[cs]\t.*\n\tj\t} 1 } } */
