/* Mathematics on a GPU.  There is no library, so each function is an instruction or is defined here.  None sets errno.  */

#ifndef _MATH_H
#define _MATH_H

#define INFINITY (__builtin_inff ())
#define NAN (__builtin_nanf (""))
#define HUGE_VAL (__builtin_inf ())
#define HUGE_VALF (__builtin_inff ())
#define M_E 2.718281828459045
#define M_LN2 0.6931471805599453
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_2_PI 0.6366197723675814
#define M_SQRT2 1.4142135623730951

#define isnan(x) __builtin_isnan (x)
#define isinf(x) __builtin_isinf (x)
#define isfinite(x) __builtin_isfinite (x)
#define signbit(x) __builtin_signbit (x)

#define fabs(x) __builtin_fabs (x)
#define fabsf(x) __builtin_fabsf (x)
#define sqrt(x) __builtin_sqrt (x)
#define sqrtf(x) __builtin_sqrtf (x)
#define floor(x) __builtin_floor (x)
#define floorf(x) __builtin_floorf (x)
#define ceil(x) __builtin_ceil (x)
#define ceilf(x) __builtin_ceilf (x)
#define trunc(x) __builtin_trunc (x)
#define truncf(x) __builtin_truncf (x)
#define rint(x) __builtin_rint (x)
#define rintf(x) __builtin_rintf (x)
#define nearbyint(x) __builtin_nearbyint (x)
#define nearbyintf(x) __builtin_nearbyintf (x)
#define fmin(x, y) __builtin_fmin (x, y)
#define fminf(x, y) __builtin_fminf (x, y)
#define fmax(x, y) __builtin_fmax (x, y)
#define fmaxf(x, y) __builtin_fmaxf (x, y)
#define copysign(x, y) __builtin_copysign (x, y)
#define copysignf(x, y) __builtin_copysignf (x, y)
#define fma(x, y, z) __builtin_fma (x, y, z)
#define fmaf(x, y, z) __builtin_fmaf (x, y, z)

#define __RGCC_MATH static __inline__ __attribute__ ((__const__))

__RGCC_MATH double
round (double __x)
{
  double __whole = trunc (__x);
  return fabs (__x - __whole) >= 0.5 ? __whole + copysign (1.0, __x) : __whole;
}

__RGCC_MATH float
roundf (float __x)
{
  float __whole = truncf (__x);
  return fabsf (__x - __whole) >= 0.5f ? __whole + copysignf (1.0f, __x) : __whole;
}

__RGCC_MATH double
__rgcc_power_of_two (int __exponent)
{
  union { long __bits; double __value; } __u = { (long) (__exponent + 1023) << 52 };
  return __u.__value;
}

/* exp (k ln 2 + r) is 2^k exp (r), and a short series gives the second factor.  */
__RGCC_MATH double
exp (double __x)
{
  __x = __x > 710 ? 710 : __x < -750 ? -750 : __x;
  double __k = rint (__x * M_LOG2E), __r = fma (__k, -2.3190468138462996e-17, fma (__k, -M_LN2, __x));
  double __sum = 1.0 / 6227020800;
  __sum = fma (__sum, __r, 1.0 / 479001600);
  __sum = fma (__sum, __r, 1.0 / 39916800);
  __sum = fma (__sum, __r, 1.0 / 3628800);
  __sum = fma (__sum, __r, 1.0 / 362880);
  __sum = fma (__sum, __r, 1.0 / 40320);
  __sum = fma (__sum, __r, 1.0 / 5040);
  __sum = fma (__sum, __r, 1.0 / 720);
  __sum = fma (__sum, __r, 1.0 / 120);
  __sum = fma (__sum, __r, 1.0 / 24);
  __sum = fma (__sum, __r, 1.0 / 6);
  __sum = fma (__sum, __r, 1.0 / 2);
  __sum = fma (__sum, __r, 1.0);
  __sum = fma (__sum, __r, 1.0);
  int __half = __x == __x ? (int) __k / 2 : 0, __rest = __x == __x ? (int) __k - __half : 0;
  return __sum * __rgcc_power_of_two (__half) * __rgcc_power_of_two (__rest);
}

/* With x = 2^k m and m near 1, log (m) is 2 atanh ((m - 1) / (m + 1)).  */
__RGCC_MATH double
log (double __x)
{
  if (!(__x > 0 && __x < HUGE_VAL))
    return __x == 0 ? -HUGE_VAL : __x < 0 ? NAN : __x;
  int __scale = __x < __DBL_MIN__ ? 54 : 0;
  union { double __value; long __bits; } __m = { __x * __rgcc_power_of_two (__scale) };
  long __k = (__m.__bits - 0x3fe6a09e667f3bcd) >> 52;
  __m.__bits -= __k * (1L << 52);
  double __f = __m.__value - 1, __s = __f / (__m.__value + 1), __square = __s * __s, __sum = 2.0 / 21;
  __sum = fma (__sum, __square, 2.0 / 19);
  __sum = fma (__sum, __square, 2.0 / 17);
  __sum = fma (__sum, __square, 2.0 / 15);
  __sum = fma (__sum, __square, 2.0 / 13);
  __sum = fma (__sum, __square, 2.0 / 11);
  __sum = fma (__sum, __square, 2.0 / 9);
  __sum = fma (__sum, __square, 2.0 / 7);
  __sum = fma (__sum, __square, 2.0 / 5);
  __sum = fma (__sum, __square, 2.0 / 3);
  /* 2s is f - sf, which keeps the first term exact.  */
  return fma (__k - __scale, M_LN2, fma (__s, fma (__sum, __square, -__f), __f));
}

/* The sine of X plus QUARTERS right angles.  From 2^45 on, where three parts of pi / 2 are too few, it is NaN.  */
__RGCC_MATH double
__rgcc_sine (double __x, int __quarters)
{
  if (!(fabs (__x) < (1L << 45)))
    return NAN;
  double __k = rint (__x * M_2_PI);
  double __r = fma (__k, 1.4973849048591698e-33, fma (__k, -6.123233995736766e-17, fma (__k, -M_PI_2, __x)));
  double __square = __r * __r, __sum;
  __quarters += (long) __k & 3;
  if (__quarters & 1)
    {
      __sum = 1.0 / 20922789888000;
      __sum = fma (__sum, __square, -1.0 / 87178291200);
      __sum = fma (__sum, __square, 1.0 / 479001600);
      __sum = fma (__sum, __square, -1.0 / 3628800);
      __sum = fma (__sum, __square, 1.0 / 40320);
      __sum = fma (__sum, __square, -1.0 / 720);
      __sum = fma (__sum, __square, 1.0 / 24);
      __sum = fma (__sum, __square, -1.0 / 2);
      __sum = fma (__sum, __square, 1.0);
    }
  else
    {
      __sum = 1.0 / 355687428096000;
      __sum = fma (__sum, __square, -1.0 / 1307674368000);
      __sum = fma (__sum, __square, 1.0 / 6227020800);
      __sum = fma (__sum, __square, -1.0 / 39916800);
      __sum = fma (__sum, __square, 1.0 / 362880);
      __sum = fma (__sum, __square, -1.0 / 5040);
      __sum = fma (__sum, __square, 1.0 / 120);
      __sum = fma (__sum, __square, -1.0 / 6);
      __sum = fma (__sum * __square, __r, __r);
    }
  return __quarters & 2 ? -__sum : __sum;
}

__RGCC_MATH double sin (double __x) { return __x == 0 ? __x : __rgcc_sine (__x, 0); }
__RGCC_MATH double cos (double __x) { return __rgcc_sine (__x, 1); }
__RGCC_MATH double tan (double __x) { return sin (__x) / cos (__x); }
__RGCC_MATH double log2 (double __x)
{
  double __result = log (__x) * M_LOG2E, __whole = rint (__result);
  return fabs (__whole) < 1023 && __rgcc_power_of_two (__whole) == __x ? __whole : __result;
}

__RGCC_MATH float
expf (float __x)
{
  __x = __x > 89 ? 89 : __x < -105 ? -105 : __x;
  float __k = rintf (__x * (float) M_LOG2E), __half = truncf (__k * 0.5f);
  float __r = fmaf (__x, (float) (M_LOG2E - (float) M_LOG2E), fmaf (__x, (float) M_LOG2E, -__k));
  return __nvvm_ex2_approx_f (__r) * __nvvm_ex2_approx_f (__half) * __nvvm_ex2_approx_f (__k - __half);
}

__RGCC_MATH float exp2f (float __x) { return __nvvm_ex2_approx_f (__x); }
__RGCC_MATH float logf (float __x) { return log (__x); }
__RGCC_MATH float log2f (float __x) { return log (__x) * M_LOG2E; }
__RGCC_MATH float log10f (float __x) { return log (__x) * M_LOG10E; }
__RGCC_MATH float sinf (float __x) { return sin (__x); }
__RGCC_MATH float cosf (float __x) { return cos (__x); }
__RGCC_MATH float tanf (float __x) { return tan (__x); }
__RGCC_MATH float rsqrtf (float __x) { return __nvvm_rsqrt_approx_f (__x); }
__RGCC_MATH double rsqrt (double __x) { return 1 / sqrt (__x); }

__RGCC_MATH float
tanhf (float __x)
{
  return fabsf (__x) < 1.0f / 8192 ? __x : copysignf (1 - 2 / (exp (2.0 * fabsf (__x)) + 1), __x);
}

__RGCC_MATH float
powf (float __x, float __y)
{
  if (__y == 0 || __x == 1 || (__x == -1 && isinf (__y)))
    return 1;
  float __size = exp (__y * log (fabsf (__x)));
  if (truncf (__y) != __y)
    return __x < 0 && isfinite (__x) ? NAN : __size;
  return truncf (__y * 0.5f) != __y * 0.5f ? copysignf (__size, __x) : __size;
}

#undef __RGCC_MATH

#endif
