/* Every intrinsic on the same pseudo-random operands. The sums were recorded from a compiler that passed
   tools/packed_vectors.py, which is the way to find the instruction at fault. */
/* { dg-levels "-O1 -march=rv64gcp" "-O1 --target=riscv32-linux-gnu -nostdlib -fno-pie -march=rv32imcp_zbb" } */
#include "../../machines/support/check.h"

#define DEFINE(name, R, parameters, arguments, call) { __rv_clrov (); arguments; note (call); }
#include "../support/intrinsics.h"

static u64 sum;

OPAQUE void note (u64 result) { sum = (sum ^ sum >> 29) * 0x9e3779b97f4a7c15 + result * 2 + __rv_rdov (); }

OPAQUE void
shared (u64 x, u64 y, u64 z)
{
#include "../intrinsics.c"
}

OPAQUE void
own (u64 x, u64 y, u64 z)
{
#if __riscv_xlen == 32
#include "../intrinsics-rv32.c"
#else
#include "../intrinsics-rv64.c"
#endif
}

/* Three in eight are extreme. */
static u64
next (void)
{
  static u64 state;
  state = state * 6364136223846793005 + 1442695040888963407;
  static const u64 extremes[] = { 0x8000800080008000, 0x7fff7fff7fff7fff, 0x8000000080000000, -1, 0, 0x8080808080808080 };
  unsigned choice = state >> 60;
  return choice < COUNT (extremes) ? extremes[choice] : state ^ state >> 32;
}

int
main (void)
{
  for (int i = 0; i < 300; i++)
    {
      u64 x = next (), y = next (), z = next ();
      shared (x, y, z);
      own (x, y, z);
    }
  CHECK (sum == (__riscv_xlen == 32 ? 0x3694ed70aee34f90 : 0x65f8fe01c5afeeff));
  return 0;
}
