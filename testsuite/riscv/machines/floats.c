/* Comparisons with NaNs and their flags, fused operations, conversions, and doubles in pairs of integer registers.  */
#include "support/check.h"

#define INVALID 16
#define TESTS(a, b) \
  ((a == b) | (a != b) << 1 | __builtin_isless (a, b) << 2 | __builtin_isgreaterequal (a, b) << 3 \
   | __builtin_isunordered (a, b) << 4 | __builtin_islessgreater (a, b) << 5 | !__builtin_isgreater (a, b) << 6)

#define DEFINE(T) \
  OPAQUE int quiet_##T (T a, T b) { return TESTS (a, b); } \
  OPAQUE int loud_##T (T a, T b) { return a < b ? 1 : a >= b ? 2 : 3; } \
  OPAQUE T fused_##T (T a, T b, T c) { return (a * b - c) + (c - a * a) * (-a * b - c); } \
  OPAQUE void run_##T (void) \
  { \
    __builtin_riscv_fsflags (0); \
    CHECK (quiet_##T (1, 2) == 0x66 && quiet_##T (2, 2) == 0x49 && quiet_##T (3, 2) == 0x2a); \
    CHECK (quiet_##T (__builtin_nan (""), 2) == 0x52 && !(__builtin_riscv_frflags () & INVALID)); \
    CHECK (loud_##T (__builtin_nan (""), 2) == 3 && __builtin_riscv_frflags () & INVALID); \
    CHECK (fused_##T (2, 3, 5) == -10 && __builtin_copysign (HIDE ((T) 2), -HIDE ((T) 1)) == -2); \
    CHECK ((unsigned long) (unsigned) HIDE ((T) 3e9) == 3000000000u && (long) (int) HIDE ((T) -2.9) == -2); \
    CHECK ((T) HIDE (0x80000000u) == 0x1p31 && (T) HIDE (-3) == -3); \
  }
DEFINE (float) DEFINE (double)

OPAQUE unsigned long long bits (double x) { return (union { double x; unsigned long long bits; }) { x + x }.bits; }
OPAQUE double value (unsigned long long bits) { return (union { unsigned long long bits; double x; }) { bits + 1 }.x * 2; }

#ifdef __riscv_zfh
OPAQUE _Float16 halves (_Float16 a, _Float16 b) { return a < b ? a * b : a / b; }
#endif

int main (void)
{
  run_float (), run_double ();
  CHECK (bits (0x1.0000000000003p0) == 0x4000000000000003 && value (0x3ff0000080000000) == 0x1.0000080000001p1);
#ifdef __riscv_zfh
  CHECK (halves (1.5, 3) == 4.5 && halves (3, 1.5) == 2);
#endif
}
