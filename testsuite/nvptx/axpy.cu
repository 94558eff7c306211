/* { dg-final { scan-assembler-times {ld\.global\.f32} 1 } } */
/* { dg-final { scan-assembler-times {st\.global\.f32} 1 } } */
/* { dg-final { scan-assembler-not {\mcall\M} } } */
/* { dg-final { scan-assembler {\.visible \.entry axpy } } } */
/* { dg-final { scan-assembler {\.target sm_60} } } */

__device__ float multiply(float a, float b) { return a * b; }

extern "C" __global__ void axpy(float a, float *x, float *y) { y[threadIdx.x] = multiply(a, x[threadIdx.x]); }
