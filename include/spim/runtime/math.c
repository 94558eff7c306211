/* The common mathematical functions, from their series. They are good to about 14 digits for moderate arguments. */

#define LOG_OF_2 0.693147180559945309417

/* The builtin would call this very function. */
double sqrt(double x) {
  __asm__("sqrt.d\t%0,%0" : "+f"(x));
  return x;
}

float sqrtf(float x) { return sqrt(x); }
double fabs(double x) { return __builtin_fabs(x); }
float fabsf(float x) { return __builtin_fabsf(x); }
double fmin(double x, double y) { return x < y || isnan(y) ? x : y; }
double fmax(double x, double y) { return x > y || isnan(y) ? x : y; }

/* From 2^52 on every double is whole. */
double trunc(double x) { return fabs(x) < 0x1p52 ? __builtin_copysign((int64_t)x, x) : x; }
double floor(double x) { return trunc(x) > x ? trunc(x) - 1 : trunc(x); }
double ceil(double x) { return -floor(-x); }
double round(double x) { return fabs(x - trunc(x)) >= 0.5 ? trunc(x) + __builtin_copysign(1, x) : trunc(x); }

/* Long division, in which every step is exact. */
double fmod(double x, double y) {
  if (!isfinite(x) || !(fabs(y) > 0)) return NAN;
  double rest = fabs(x), step = fabs(y);
  while (step * 2 <= rest) step *= 2;
  for (; rest >= fabs(y); step /= 2)
    if (rest >= step) rest -= step;
  return __builtin_copysign(rest, x);
}

static double times_power_of_2(double x, int exponent) { return x * whole_power(exponent < 0 ? 0.5 : 2, abs(exponent)); }

double exp(double x) {
  if (!(fabs(x) < 1000)) return x < 0 ? 0 : x + HUGE_VAL;
  int doublings = round(x / LOG_OF_2);
  double rest = x - doublings * LOG_OF_2, sum = 1;
  for (int n = 16; n > 0; n--) sum = 1 + sum * rest / n;
  return times_power_of_2(times_power_of_2(sum, doublings / 2), doublings - doublings / 2);
}

/* log x is 2 atanh ((x - 1) / (x + 1)). */
double log(double x) {
  if (!(x > 0) || isinf(x)) return x == 0 ? -HUGE_VAL : x > 0 ? x : NAN;
  int doublings = 0;
  for (; x > 1.5; x /= 2) doublings++;
  for (; x < 0.75; x *= 2) doublings--;
  double ratio = (x - 1) / (x + 1), sum = 0;
  for (int n = 25; n > 0; n -= 2) sum = sum * ratio * ratio + 1.0 / n;
  return doublings * LOG_OF_2 + 2 * ratio * sum;
}

/* Counting digits by this needs it to be exact for a power of ten. */
double log10(double x) {
  double result = log(x) / 2.30258509299404568402, whole = round(result);
  return whole >= 0 && whole <= 22 && whole_power(10, whole) == x ? whole : result;
}

double pow(double x, double y) {
  if (y == 0.5 && x >= 0) return sqrt(x);
  if (y != trunc(y) || fabs(y) > INT_MAX) return x == 1 ? 1 : exp(y * log(x));
  return y < 0 ? 1 / whole_power(x, -y) : whole_power(x, y);
}

/* The sine of X plus this many right angles. The right angle is taken off in two parts, the first of them exactly. */
static double turned_sine(double x, int right_angles) {
  if (!isfinite(x)) return NAN;
  double turns = round(x / (M_PI / 2)), rest = x - turns * 0x1.921fb544p0 - turns * 0x1.0b4611a626331p-34, sum = 1;
  right_angles += (int)fmod(turns, 4);
  for (int n = 19 - (right_angles & 1); n > 1; n -= 2) sum = 1 - sum * rest * rest / (n * (n - 1));
  if (!(right_angles & 1)) sum *= rest;
  return right_angles & 2 ? -sum : sum;
}

double sin(double x) { return turned_sine(x, 0); }
double cos(double x) { return turned_sine(x, 1); }
double tan(double x) { return sin(x) / cos(x); }
