/* neg.d and abs.d may change a NaN, so they wait for -ffinite-math-only. */
/* { dg-levels -O2 -ffinite-math-only } */
/* { dg-final { scan-assembler {\tneg\.d\t.*\tabs\.d\t} { target { any-opts -ffinite-math-only } } } } */
/* { dg-final { scan-assembler-not {\t(neg|abs)\.d\t} { target { no-opts -ffinite-math-only } } } } */

double negated(double x) { return -x; }
double magnitude(double x) { return __builtin_fabs(x); }
