/* Operators on vectors against the same operations on their lanes, and the intrinsics for vectors. */
#include "../../machines/support/check.h"
#include <riscv-dsp.h>

#define OPERATOR(name, V, expression, of_lanes)                  \
  OPAQUE V name##_##V (V a, V b) { return (V) (expression); }    \
  static void check_##name##_##V (V x, V y)                      \
  {                                                              \
    V result = name##_##V (x, y);                                \
    for (unsigned i = 0; i < sizeof x / sizeof x[0]; i++)        \
      {                                                          \
        long long a = x[i], b = y[i];                            \
        CHECK (result[i] == (__typeof__ (x[0])) (of_lanes));     \
      }                                                          \
  }

#define EACH_OPERATOR(DO, V)                                                                          \
  DO (add, V, a + b, a + b) DO (sub, V, a - b, a - b) DO (neg, V, -a, -a) DO (mix, V, ~a ^ b, ~a ^ b) \
  DO (left, V, a << 3, a * 8) DO (right, V, a >> 2, a >> 2) DO (less, V, a < b, -(a < b))             \
  DO (not_less, V, a >= b, -(a >= b)) DO (differ, V, a != b, -(a != b)) DO (offset, V, a + 5, a + 5)
#define EACH(DO) \
  EACH_OPERATOR (DO, int8x4_t) EACH_OPERATOR (DO, uint16x2_t) EACH_OPERATOR (DO, uint8x8_t) EACH_OPERATOR (DO, int16x4_t)

EACH (OPERATOR)

static const union { unsigned long long bits; int8x4_t int8x4_t; uint16x2_t uint16x2_t; uint8x8_t uint8x8_t; int16x4_t int16x4_t; }
  first = { 0x80017ffe00ff8005 }, second = { 0x7fff7ffeff018005 };

#define RUN(name, V, ...) check_##name##_##V (first.V, second.V);

int
main (void)
{
  EACH (RUN)
  int16x4_t products = __rv_v_smul8 (HIDE (((int8x4_t) { -128, 2, -3, 4 })), (int8x4_t) { -128, 5, 6, 7 });
  CHECK (products[0] == 16384 && products[1] == 10 && products[2] == -18 && products[3] == 28);
  CHECK (__rv_v_kdmbt (HIDE (((int16x2_t) { 3, 0 })), (int16x2_t) { 0, -4 }) == -24);
  return 0;
}
