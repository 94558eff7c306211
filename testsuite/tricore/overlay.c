/* { dg-do run } */
/* { dg-options "-O2 -march=tc16_xdsp --md=$srcdir/support/dsp.md" } */
/* { dg-final { scan-assembler-times {\tabsdif\t} 1 } } */
/* { dg-final { scan-assembler-times {\tadd\.b\t} 1 } } */
#include "support/check.h"

static int larger(int a, int b) { return a > b ? a : b; }
static int smaller(int a, int b) { return a < b ? a : b; }
KEEP int distance(int a, int b) { return larger(a, b) - smaller(a, b); }

int main(void) {
  CHECK(distance(-3, 4) == 7 && distance(9, 4) == 5);
  CHECK(__builtin_add_bytes(0x01ff80ff, 0x01018002) == 0x02000001 && __XDSP__);
}
