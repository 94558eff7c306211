/* A comparison with a NaN is decided whatever the other operand is.  */
/* { dg-options "-O2" } */
/* { dg-final { scan-assembler-not "never" } } */

void never(void);

void compare(double x) {
  double nan = __builtin_nan("");
  if (x == nan || nan < x || x <= nan || !(x != nan) || !__builtin_isunordered(x, nan)) never();
}
