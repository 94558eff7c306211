/* The expected values are Python's. */
#include <assert.h>
#include <math.h>

static double opaque(volatile double x) { return x; }

#define NEAR(function, argument, expected, tolerance) \
  assert(fabs(function(opaque(argument)) - (expected)) <= tolerance * fabs(expected))
#define DOUBLE(...) NEAR(__VA_ARGS__, 5e-16)
#define SINGLE(...) NEAR(__VA_ARGS__, 2.5e-7)

int main(void) {
  DOUBLE(exp, -700.5, 5.980196118639791e-305);
  DOUBLE(exp, -0.25, 0.7788007830714049);
  DOUBLE(exp, 1e-09, 1.000000001);
  DOUBLE(exp, 3.75, 42.52108200006278);
  DOUBLE(exp, 709.5, 1.3549863193146328e+308);
  DOUBLE(log, 5e-324, -744.4400719213812);
  DOUBLE(log, 0.7, -0.35667494393873245);
  DOUBLE(log, 1.0000001, 9.999999505838704e-08);
  DOUBLE(log, 1.42, 0.35065687161316933);
  DOUBLE(log, 1e+300, 690.7755278982137);
  DOUBLE(sin, 1e-08, 1e-08);
  DOUBLE(sin, 0.78, 0.7032794192004101);
  DOUBLE(sin, 3.141592653589793, 1.2246467991473532e-16);
  DOUBLE(sin, -40, -0.7451131604793488);
  DOUBLE(sin, 1000000000000.0, -0.6112387023768895);
  DOUBLE(cos, 0.78, 0.7109135380122773);
  DOUBLE(cos, 1.5707963267948966, 6.123233995736766e-17);
  DOUBLE(cos, 4, -0.6536436208636119);
  DOUBLE(cos, 1000000000000.0, 0.7914463018528902);
  DOUBLE(tan, 1.5, 14.101419947171719);
  DOUBLE(log2, 10, 3.321928094887362);
  DOUBLE(log2, 0.125, -3.0);
  DOUBLE(sqrt, 2, 1.4142135623730951);
  SINGLE(expf, -80.5, 1.0946977029531417e-35);
  SINGLE(expf, 0.25, 1.2840254166877414);
  SINGLE(expf, 88.5, 2.7230878250681117e+38);
  SINGLE(logf, 0.75, -0.2876820724517809);
  SINGLE(logf, 1000, 6.907755278982137);
  SINGLE(sinf, 100, -0.5063656411097588);
  SINGLE(cosf, -2.5, -0.8011436155469337);
  SINGLE(tanhf, 9.5367431640625e-07, 9.536743164059608e-07);
  SINGLE(tanhf, -0.125, -0.1243530017715962);
  SINGLE(tanhf, 30, 1.0);
  SINGLE(log10f, 50, 1.6989700043360187);
  SINGLE(exp2f, 2.5, 5.656854249492381);
  assert(exp(opaque(1000)) == INFINITY && exp(opaque(-1000)) == 0 && isnan(exp(opaque(NAN))) && isnan(expf(opaque(NAN))));
  assert(expf(opaque(100)) == INFINITY && log(opaque(0)) == -INFINITY && isnan(log(opaque(-1))) && log(opaque(1)) == 0);
  assert(powf(opaque(-2), 3) == -8 && powf(opaque(9), 0.5f) == 3 && isnan(powf(opaque(-2), 0.5f)) && powf(opaque(0), 2) == 0);
  assert(round(opaque(-2.5)) == -3 && roundf(opaque(0.49999997)) == 0 && rint(opaque(2.5)) == 2 && floorf(opaque(-0.5)) == -1);
  assert(fmin(opaque(NAN), 1) == 1 && fmaxf(opaque(-1), 2) == 2 && fma(opaque(0.1), 10, -1) == 0x1p-54);
}
