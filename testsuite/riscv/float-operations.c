/* Square roots, extremes, the four fused operations and narrowing round once, in each format.  */
/* { dg-do run } */
/* { dg-options "-O2 -march=rv64gc_zfh" } */
/* { dg-levels -fmath-errno -fno-math-errno } */
/* { dg-final { scan-assembler-times {fsqrt} 4 } } */
#include <errno.h>
#include "machines/support/check.h"

/* With e = 2^-(half the digits), (1 + e) * (1 - e) is 1 if it is rounded.  */
#define RUN(T, suffix, e) \
  { \
    T up = HIDE ((T) (1 + e)), down = HIDE ((T) (1 - e)), one = HIDE ((T) 1), nan = HIDE ((T) __builtin_nan ("")); \
    CHECK (__builtin_fma##suffix (up, down, -one) == -e * e && __builtin_fma##suffix (-HIDE (up), down, one) == e * e); \
    CHECK (__builtin_fma##suffix (-HIDE (one), up, -HIDE (down)) == -2 && __builtin_sqrt##suffix (one * 9) == 3); \
    CHECK (__builtin_fmin##suffix (up, down) == down && __builtin_fmax##suffix (nan, down) == down); \
  }

int main (void)
{
  RUN (__fp16, f16, 0x1p-6f16)
  RUN (float, f, 0x1p-13f)
  RUN (double, , 0x1p-27)
  /* By way of float this would be a tie, and round to 1.  */
  CHECK ((_Float16) HIDE (1 + 0x1p-11 + 0x1p-30) == 1 + 0x1p-10 && (float) HIDE (1 + 0x1p-24) == 1);
  CHECK (errno == 0 && __builtin_isnan (__builtin_sqrt (HIDE (-1.0))));
#ifndef __NO_MATH_ERRNO__
  CHECK (errno == EDOM);
#endif
  return 0;
}
