/* An accumulator is both an input and the value that is kept, and stays in one group of registers.  */
/* { dg-options "-O3 -march=rv64gcv" } */
/* { dg-final { scan-assembler-times {\tvredsum\.vs\t} 2 } } */
/* { dg-final { scan-assembler-not {\tvmv\dr\.v\t} } } */

int sum(const int *a, int n) {
  int total = 0;
  for (int i = 0; i < n; i++) total += a[i];
  return total;
}

int count(const double *a, int n) {
  int total = 0;
  for (int i = 0; i < n; i++)
    if (a[i] != 42) total++;
  return total;
}
