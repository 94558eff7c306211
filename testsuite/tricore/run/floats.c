/* The FPU's comparisons and conversions, and the rounding of the runtime's double. */
/* { dg-levels -O0 "-O2 -mcpu=tc39xx" "-O2 -msoft-float" } */
#include "../support/check.h"

#define OUTCOMES(a, b) \
  ((a < b) | (a <= b) << 1 | (a == b) << 2 | (a != b) << 3 | (a >= b) << 4 | (a > b) << 5 | __builtin_isunordered(a, b) << 6 | \
   __builtin_islessgreater(a, b) << 7 | !(a < b) << 8 | !(a >= b) << 9)

KEEP int compare(float a, float b) { return OUTCOMES(a, b); }
KEEP float choose(float a, float b) { return !(a <= b) ? -a : __builtin_fabsf(b); }
KEEP float polynomial(float x) { return (x * x - 3) / 4 + 2 - x * 0.5f; }

int main(void) {
  const float nan = __builtin_nanf("");
  CHECK(compare(1, 2) == OUTCOMES(1.f, 2.f) && compare(2, 1) == OUTCOMES(2.f, 1.f));
  CHECK(compare(-0.f, 0) == OUTCOMES(0.f, 0.f) && compare(nan, 1) == 0x348);
  CHECK(choose(3, -4) == -3 && choose(-5, -4) == 4 && choose(1, nan) == -1);
  CHECK(polynomial(5) == 5);

  volatile float single = -2.75f, large = 4e9f;
  volatile unsigned word = 0xffffff00;
  CHECK((int)single == -2 && (unsigned)large == 4000000000u && (float)word == 0x1.fffffep31f && (float)(int)word == -256);

  volatile double one = 1, tiny = 0x1p-1074, huge = 0x1.fffffffffffffp1023, zero = 0;
  volatile long long odd = 0x20000000000001;
  CHECK(one / 3 == 0x1.5555555555555p-2 && one / 10 * 3 == 0x1.3333333333334p-2);
  CHECK(one + 0x1p-53 == 1 && one + 0x1.0000000000001p-53 == 0x1.0000000000001p0 && one - 0x1.0000000000001p-54 == 0x1.fffffffffffffp-1);
  CHECK(tiny / 2 == 0 && tiny * 1.5 == 0x1p-1073 && huge + 0x1p970 == __builtin_inf() && huge + 0x1p969 == huge);
  CHECK(__builtin_isnan(zero / zero) && __builtin_signbit(-zero - zero) && !__builtin_signbit(one - one));
  CHECK((double)odd == 0x1p53 && (float)(one / 3) == 0x1.555556p-2f && (long long)(one * -0x1p62) == -0x4000000000000000);
}
