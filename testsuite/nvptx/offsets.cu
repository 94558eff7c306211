/* Neighbours share one address, except where the index may wrap. */
/* { dg-final { scan-assembler {ld\.global\.f32\t%r\d+, \[%rd\d+\+-4\]} } } */
/* { dg-final { scan-assembler {ld\.global\.f32\t%r\d+, \[%rd\d+\+12\]} } } */
/* { dg-final { scan-assembler-times {mul\.wide\.s32} 1 } } */
/* { dg-final { scan-assembler-not {ld\.global\.f64\t%rd\d+, \[%rd\d+\+} } } */

__global__ void neighbours(float *in, float *out, int i) { *out = in[i - 1] + in[i] + in[i + 3]; }

__global__ void wrapping(double *in, double *out, unsigned i) { *out = in[i + 1]; }
