/* { dg-options "-march=rv32imc_xdsp --md=$srcdir/builtins.md" } */
#include "support/check.h"

KEEP unsigned reverse_byte (unsigned x) { return __builtin_dsp_reverse (x, 8); }

KEEP unsigned
skip_a_ticket (void)
{
  unsigned first = __builtin_dsp_ticket ();
  __builtin_dsp_ticket ();
  return __builtin_dsp_ticket () - first;
}

/* The sum arrives in a1 and a2, which are no pair. */
KEEP long long dot (int a, long long sum, int b) { return __builtin_dsp_dot (sum, a, b); }

int
main (void)
{
  CHECK (reverse_byte (0x1c1) == 0x83);
  CHECK (skip_a_ticket () == 2);
  CHECK (dot (0x00030002, 0xffffffffLL, 0x0005fffc) == 0x100000006LL);
  return 0;
}

/* { dg-final { scan-assembler {\tdsp\.reverse\ta0,a0,8\n} } } */
/* { dg-final { scan-assembler-times {\tdsp\.ticket\t} 3 } } */
/* { dg-final { scan-assembler {\tdsp\.dot\t(a[0246]|t[135]|s[02468]),} } } */
