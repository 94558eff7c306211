#include <stdio.h>

unsigned long long factorial(int n) { return n <= 1 ? 1 : n * factorial(n - 1); }

int main(void) {
  for (int n = 5; n <= 20; n += 5) printf("%2d! = %19llu, %llu per item\n", n, factorial(n), factorial(n) / n);
}

/* { dg-output {\n 5! =                 120, 24 per item\n} } */
/* { dg-output {10! =             3628800, 362880 per item\n} } */
/* { dg-output {15! =       1307674368000, 87178291200 per item\n} } */
/* { dg-output {20! = 2432902008176640000, 121645100408832000 per item\n$} } */
