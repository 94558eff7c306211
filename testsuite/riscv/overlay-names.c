/* An overlay can use the description's iterators, predicates, modifiers, variables and helpers.  */
/* { dg-do run } */
/* { dg-options "-O2 -fno-pie -mbranch-cost=7 --md=$srcdir/support/names.md" } */
/* { dg-final { scan-assembler {\taddiw\ta0,a0,5\n.*\taddw\ta0,zero,a0\n} } } */
#include "machines/support/check.h"

OPAQUE int immediate (int x) { return __builtin_add_words (x, 5); }
OPAQUE int zero (int x) { return __builtin_add_words (0, x); }

int main (void)
{
  CHECK (immediate (1) == 6 && zero (2) == 2);
  CHECK (__builtin_steps (2047) == 1 && __builtin_steps (0x12345) == 2);
}
