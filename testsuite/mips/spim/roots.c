#include <math.h>
#include <stdio.h>

int main(void) {
  volatile double a = 2, b = -3, c = -7, x = 0.7;
  double root = sqrt(b * b - 4 * a * c);
  printf("%.6f %.6f\n", (-b + root) / (2 * a), (-b - root) / (2 * a));
  printf("%.10f %.10f %.10f %.10f\n", sin(x * 9), cos(x * 9), exp(c), log(x));
  printf("%g %g %g %g %g %.8g\n", floor(-x), ceil(x), round(b / 2), fmod(c, a), pow(a, 40), pow(x, x));
}

/* { dg-output {\n2\.765564 -1\.265564\n} } */
/* { dg-output {0\.0168139005 0\.9998586364 0\.0009118820 -0\.3566749439\n} } */
/* { dg-output {-1 1 -2 -1 1\.09951e\+12 0\.77905591\n$} } */
