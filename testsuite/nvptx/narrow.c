/* What is never read in 64 bits is computed in 32. */
/* { dg-final { scan-assembler {mul\.lo\.[su]32} } } */
/* { dg-final { scan-assembler-not {(mul|mad)\.lo\.[su]64} } } */

void low(long a, long b, int *p, int *q) {
  long product = a * b;
  *p = product;
  *q = product + a;
}
