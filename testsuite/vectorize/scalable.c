/* Each kind of loop gets the instructions that are made for it.  */
/* { dg-options "-O3 -march=rv64gcv" } */
/* { dg-final { scan-assembler {\tvsadd\.vv\t} } } */
/* { dg-final { scan-assembler {\tvaaddu\.vv\t} } } */
/* { dg-final { scan-assembler {\tvwmacc\.vv\t} } } */
/* { dg-final { scan-assembler {\tvredsum\.vs\t} } } */
/* { dg-final { scan-assembler {\tvfm(acc|add)\.vf\t} } } */
/* { dg-final { scan-assembler {\tvfredosum\.vs\t} } } */
/* { dg-final { scan-assembler {\tvse32\.v\t[^\n]*v0\.t} } } */
/* { dg-final { scan-assembler {\tvlseg3e8\.v\t} } } */
/* { dg-final { scan-assembler {\tvlse32\.v\t} } } */
/* { dg-final { scan-assembler {\tvluxei8\.v\t} } } */
/* { dg-final { scan-assembler {\tvmulhu\.vx\t} } } */
/* { dg-final { scan-assembler-not {\tvdivu} } } */

#define NAME(name) name
#include "support/kernels.h"

void axpy(float *y, const float *x, float scale, int n) {
  for (int i = 0; i < n; i++) y[i] += scale * x[i];
}

float sum_in_order(const float *x, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += x[i] * x[i];
  return sum;
}

void keep_positive(int *restrict out, const int *in, int n) {
  for (int i = 0; i < n; i++)
    if (in[i] > 0) out[i] = in[i];
}

void grey(unsigned char *restrict out, const unsigned char *rgb, int n) {
  for (int i = 0; i < n; i++) out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

void column(unsigned *restrict out, const unsigned *in, long width, int n) {
  for (int i = 0; i < n; i++) out[i] = in[i * width] / 10;
}

void translate(unsigned char *restrict out, const unsigned char *in, const unsigned char *table, int n) {
  for (int i = 0; i < n; i++) out[i] = table[in[i]];
}
