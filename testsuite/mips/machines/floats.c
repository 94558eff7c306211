#include "support/check.h"
#include <math.h>

OPAQUE int order(double a, double b) {
  return (a < b) | (a <= b) << 1 | (a == b) << 2 | (a != b) << 3 | (a > b) << 4 | isgreaterequal(a, b) << 5 |
         isunordered(a, b) << 6 | islessgreater(a, b) << 7;
}
OPAQUE float least(float a, float b) { return a < b ? a : b; }
OPAQUE double by_flag(int flag, double a, double b) { return flag ? a : b; }
OPAQUE double from_unsigned(unsigned x) { return x; }
OPAQUE unsigned to_unsigned(float x) { return x; }
OPAQUE double negated(double x) { return -x; }
OPAQUE double opaque(double x) { return x; }

OPAQUE double across_calls(double a, double b) {
  for (int i = 0; i < 3; i++) a += opaque(b) * a;
  return a + b;
}

int main(void) {
  CHECK(order(1, 2) == 0x8b && order(2, 2) == 0x26 && order(3, 2) == 0xb8 && order(NAN, 2) == 0x48);
  CHECK(least(1, 2) == 1 && least(NAN, 2) == 2 && by_flag(0, 1, 2) == 2 && by_flag(7, 1, 2) == 1);
  CHECK(from_unsigned(-1) == 4294967295.0 && from_unsigned(7) == 7 && to_unsigned(0x1.8p31f) == 0xc0000000 && to_unsigned(7.9f) == 7);
  CHECK(signbit(negated(0)) && signbit(negated(NAN)) && negated(-0.1) == 0.1 && across_calls(1, 2) == 29);

  /* The C library ignores only a quiet NaN, whose top bit is clear here. */
  static volatile double made = 0.0 / 0.0, widened = NAN;
  CHECK(fmax(made, opaque(1)) == 1 && fmax(widened, opaque(1)) == 1 && fmax(opaque(NAN), opaque(1)) == 1);
  CHECK(!__builtin_issignaling(made) && __builtin_issignaling(opaque(__builtin_nans(""))));
}
