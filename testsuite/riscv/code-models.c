/* How each model reaches a symbol, and what its jump tables hold.  */
/* { dg-do run } */
/* { dg-levels "-O2 -fno-pie -DLOW" "-O2 -fno-pie -mcmodel=medany -DANY" "-Os -fno-pie -mcmodel=medany" "-O2 -fPIC" } */
/* { dg-options "-fno-section-anchors" } */
#include "machines/support/check.h"

int counter = 5;

OPAQUE int load (void) { return counter; }
OPAQUE int *address (void) { return &counter; }
/* { dg-final { scan-assembler {\tlw\ta0,%lo\(counter\)} { target { any-opts -DLOW } } } } */
/* { dg-final { scan-assembler {\tlw\ta0,counter\n.*\tlla\ta0,counter\n} { target { any-opts -mcmodel=medany } } } } */
/* { dg-final { scan-assembler {\tla\ta0,counter\n} { target { any-opts -fPIC } } } } */

OPAQUE int choose (int which, int x)
{
  switch (which)
    {
    case 0: return x + 3;
    case 1: return x * x;
    case 2: return x << 4;
    case 3: return x ^ 9;
    case 4: return -x;
    case 5: return x / 3;
    case 6: return x | 64;
    case 7: return x >> 1;
    }
  return 0;
}
/* { dg-final { scan-assembler-times {\.word\t\.L\d+\n} 8 { target { any-opts -DLOW } } } } */
/* { dg-final { scan-assembler-times {\.dword\t\.L\d+\n} 8 { target { any-opts -DANY } } } } */
/* { dg-final { scan-assembler-times {\.word\t\.L\d+-\.L\w+\n} 8 { target { any-opts -Os -fPIC } } } } */

int main (void)
{
  CHECK (load () == 5 && *address () == 5);
  CHECK (choose (0, 7) == 10 && choose (4, 7) == -7 && choose (7, 7) == 3 && choose (8, 7) == 0);
}
