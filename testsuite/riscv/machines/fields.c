/* Shifts, rotations and single bits with constant counts equal those with variable ones, through every extension.  */
#include "support/check.h"

#define BITS(U) (8 * sizeof (U))
#define OPERATIONS(S, U, x, a, b, out) \
  out[0] = (U) (x << a) >> b, out[1] = (S) (x << a) >> b, out[2] = (S) ((U) (x << a) >> b), out[3] = x >> a & ((U) -1 >> b), \
  out[4] = (short) (x >> a) >> b % 32, out[5] = (unsigned long) (unsigned short) x << b, out[6] = x >> a & 1, \
  out[7] = (S) (x >> a | x << (-a & (BITS (U) - 1))), out[8] = (S) (x ^ (U) 1 << a), out[9] = (S) (x & ~((U) 1 << b)), \
  out[10] = ((unsigned long) (unsigned) x << b % 4) + x, out[11] = (S) ((x << a % 4) + (U) b)

typedef unsigned long ulong;
typedef volatile long results[12];

#define ROW(X, S, U, a) X (S, U, a, 0) X (S, U, a, 1) X (S, U, a, 16) X (S, U, a, 31) X (S, U, a, 35)
#define COUNTS(X, S, U) ROW (X, S, U, 0) ROW (X, S, U, 3) ROW (X, S, U, 11) ROW (X, S, U, 31) ROW (X, S, U, 32) ROW (X, S, U, 63)

#define VARIABLE(S, U) OPAQUE void S##_variable (U x, unsigned a, unsigned b, results out) { OPERATIONS (S, U, x, a, b, out); }
#define FIXED(S, U, a, b) \
  OPAQUE void S##_##a##_##b (U x, results out) { OPERATIONS (S, U, x, (a % BITS (U)), (b % BITS (U)), out); }
VARIABLE (int, unsigned) COUNTS (FIXED, int, unsigned)
VARIABLE (long, ulong) COUNTS (FIXED, long, ulong)

OPAQUE void compare (results a, results b)
{
  for (int i = 0; i < 12; i++)
    CHECK (a[i] == b[i]);
}

results fixed, variable;

int main (void)
{
  static const unsigned long long values[] = { -1, 0x8000000080008000, 0x7fffffff7fff7fff, 0x9e3779b97f4a7c15 };
  for (unsigned i = 0; i < COUNT (values); i++)
    {
#define RUN(S, U, a, b) \
  S##_##a##_##b (values[i], fixed), S##_variable (values[i], a % BITS (U), b % BITS (U), variable), compare (fixed, variable);
      COUNTS (RUN, int, unsigned) COUNTS (RUN, long, ulong)
    }
#if __riscv_xlen == 64 || defined __riscv_zbb || defined __riscv_xtheadbb
  CHECK (__builtin_clz (HIDE (0x10000u)) == 15 && __builtin_ctz (HIDE (0x80000000u)) == 31);
  CHECK (__builtin_clzl (~HIDE (~0xfful)) == BITS (long) - 8 && __builtin_popcount (HIDE (-2)) == 31);
  CHECK ((long) (int) __builtin_bswap32 (HIDE (0x123456f8u)) == (int) 0xf8563412 && __builtin_bswap16 (HIDE (0x12f4)) == 0xf412);
#endif
}
