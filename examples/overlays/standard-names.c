/* { dg-options "-march=rv64gc_xbits --md=$srcdir/standard-names.md" } */
#include "support/check.h"

KEEP unsigned rotate_by_8 (unsigned x) { return x >> 8 | x << 24; }
KEEP unsigned rotate_by_5 (unsigned x) { return x >> 5 | x << 27; }
KEEP int count (unsigned long x) { return __builtin_popcountl (x); }
KEEP int parity (unsigned long x) { return __builtin_parityl (x); }
KEEP int larger (int a, int b) { return a > b ? a : b; }
KEEP void clear (long *p) { p[2] = 0, p[3] = 0; }

KEEP int
saturating_add (int a, int b)
{
  long sum = (long) a + b;
  return sum > __INT_MAX__ ? __INT_MAX__ : sum < -__INT_MAX__ - 1 ? -__INT_MAX__ - 1 : sum;
}

int
main (void)
{
  long words[4] = { 1, 2, 3, 4 };
  clear (words);
  CHECK (words[1] == 2 && words[2] == 0 && words[3] == 0);
  CHECK (rotate_by_8 (0x12345678) == 0x78123456 && rotate_by_5 (0x21) == 0x08000001);
  CHECK (count (0xf00000001) == 5 && parity (0xf00000001) == 1 && parity (3) == 0);
  CHECK (larger (-3, 2) == 2 && larger (-3, -4) == -3);
  CHECK (saturating_add (__INT_MAX__, 5) == __INT_MAX__ && saturating_add (-__INT_MAX__, -5) == -__INT_MAX__ - 1);
  CHECK (saturating_add (7, -9) == -2);
  return 0;
}

/* { dg-final { scan-assembler-times {\txb\.rorbw\t\w+,a0,1\n} 1 } } */
/* { dg-final { scan-assembler-times {\txb\.count\t} 2 } } */
/* { dg-final { scan-assembler {\txb\.smaxw\t} } } */
/* { dg-final { scan-assembler {\txb\.ssaddw\t} } } */
/* { dg-final { scan-assembler {\txb\.clear2\t16\(a0\)\n} } } */
