#include <stdio.h>

int main(void) {
  char row[24];
  for (int celsius = -40; celsius <= 100; celsius += 70) {
    int length = snprintf(row, sizeof row, "%5d C = %7.1f F = %.3e K", celsius, celsius * 1.8 + 32, celsius + 273.15);
    printf("%s (%d)\n", row, length);
  }
  printf("%.0f %.0f %.2f %g %g %g %#g %G\n", 0.5, 1.5, 2.675, 100000.0, 1e6, 0.0001234, 1.0, 1e-10);
  printf("%f %010.3f %-8.2f| %.20f %e %g %.0f\n", 1e20, -3.14159, 0.999, 0.1, 0.0, 5e-324, 1.0 / 0.0);
}

/* { dg-output {\n  -40 C =   -40\.0 F = 2 \(33\)\n} } */
/* { dg-output {   30 C =    86\.0 F = 3 \(33\)\n} } */
/* { dg-output {  100 C =   212\.0 F = 3 \(33\)\n} } */
/* { dg-output {0 2 2\.67 100000 1e\+06 0\.0001234 1\.00000 1E-10\n} } */
/* { dg-output {100000000000000000000\.000000 -00003\.142 1\.00    \| 0\.10000000000000000555 0\.000000e\+00 4\.94066e-324 inf\n$} } */
