/* The parts of the runtime that the other programs leave out. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

volatile double x = 2.25;
volatile long long big = -123456789012345;

int main(void) {
  char text[32], *end;
  printf("%g %g %g %g %g %g\n", sqrtf(x), fmin(x, 1), fmax(x, NAN), trunc(-x), log10(x * 4000 / 9), tan(x));
  printf("%lld %lld %g %g %lld %d\n", big / 1000, big % 1000, (double)big, (float)big, (long long)(x * -1e15), __builtin_popcountll(big));
  strncpy(text, "hello world", sizeof text);
  printf("%s %d %lu %g %d\n", strrchr(strdup(text), 'o'), strcmp(text, "help") < 0, strtoul("ff z", &end, 16), atof("1.5e3"), atoi(" -12x"));
  printf("%s %hhd %hu %-3c%*d %.*f %% %.3g %g %.0e\n", end, 300, 70000, 'c', 4, 7, 1, x, 999.9, 0.00001, 25.0);
}

/* { dg-output {\n1\.5 1 2\.25 -2 3 -1\.23863\n} } */
/* { dg-output {-123456789012 -345 -1\.23457e\+14 -1\.23457e\+14 -2250000000000000 42\n} } */
/* { dg-output {orld 1 255 1500 -12\n} } */
/* { dg-output { z 44 4464 c     7 2\.2 % 1e\+03 1e-05 2e\+01\n$} } */
