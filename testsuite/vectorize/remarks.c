/* { dg-options "-O2 -march=rv64gcv -fdump-tree-vect-details" } */

void call(int);

void loops(int *restrict a, int *b, int *c, float *restrict x, int n) {
  for (int i = 0; i < n; i++) a[i] += b[i];
  for (int i = 0; i < n; i++) c[i] += b[i];
  for (int i = 0; i < n; i++) call(i);
  for (int i = 0; b[i]; i++) a[i] = 1;
  for (int i = 0; i < n; i++) a[2 * i + 2] = a[2 * i] * 3;
  float product = 1;
  for (int i = 0; i < n; i++) product *= x[i];
  *x = product;
}

/* { dg-final { scan-tree-dump {(?n):6:3: optimized: loop vectorized} vect } } */
/* { dg-final { scan-tree-dump {(?n):7:3: missed: .* takes -O3} vect } } */
/* { dg-final { scan-tree-dump {(?n):8:3: missed: .* a call} vect } } */
/* { dg-final { scan-tree-dump {(?n):9:3: missed: .* number of iterations} vect } } */
/* { dg-final { scan-tree-dump {(?n):10:3: missed: .* the one before} vect } } */
/* { dg-final { scan-tree-dump {(?n):12:3: missed: .* -ffast-math} vect } } */
