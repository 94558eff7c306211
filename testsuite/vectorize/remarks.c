/* { dg-options "-O2 -march=rv64gcv -fopt-info-vec-all" } */

void call(int);

void loops(int *restrict a, int *b, int *c, float *restrict x, int n) {
  for (int i = 0; i < n; i++) a[i] += b[i]; /* { dg-message "optimized: loop vectorized" } */
  for (int i = 0; i < n; i++) c[i] += b[i]; /* { dg-message "missed: .* takes -O3" } */
  for (int i = 0; i < n; i++) call(i);      /* { dg-message "missed: .* a call" } */
  for (int i = 0; b[i]; i++) a[i] = 1;      /* { dg-message "missed: .* number of iterations" } */
  for (int i = 0; i < n; i++) a[2 * i + 2] = a[2 * i] * 3; /* { dg-message "missed: .* the one before" } */
  float product = 1;
  for (int i = 0; i < n; i++) product *= x[i]; /* { dg-message "missed: .* -ffast-math" } */
  *x = product;
}
