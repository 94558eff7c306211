/* { dg-options "--md=$srcdir/small-core.md" } */
#include "support/check.h"

KEEP long quotient (long a, long b) { return a / b; }
KEEP unsigned rest (unsigned a, unsigned b) { return a % b; }
KEEP long product (long a, long b) { return a * b; }

int
main (void)
{
  CHECK (quotient (-47, 10) == -4 && rest (-1u, 10) == 5 && product (-6, 7) == -42);
  return 0;
}

/* { dg-final { scan-assembler-not {\t(div|rem)} } } */
/* { dg-final { scan-assembler {__divdi3} } } */
/* { dg-final { scan-assembler {\tmul\t(?!a[01])\w+,a0,a1\n} } } */
