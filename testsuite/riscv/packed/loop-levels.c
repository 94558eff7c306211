/* A packed loop needs a scalar copy, which -O2 does not pay for. Its sum wraps, so it is never kmada.  */
/* { dg-levels -O2 -O3 "-O2 -fvect-cost-model=dynamic" } */
/* { dg-options "-march=rv32imcp" } */
/* { dg-final { scan-assembler {\tsmalda\t} { target { any-opts -O3 -fvect-cost-model=dynamic } } } } */
/* { dg-final { scan-assembler-not {\tsmalda\t} { target { no-opts -O3 -fvect-cost-model=dynamic } } } } */
/* { dg-final { scan-assembler-not {kmada} } } */

int dot (const short *a, const short *b, int count)
{
  int sum = 0;
  for (int i = 0; i < count; i++)
    sum += a[i] * b[i];
  return sum;
}
