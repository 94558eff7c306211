/* Another thread may write through its own copy of a restrict pointer while this one waits. */
/* { dg-final { scan-assembler-times {ld\.global\.f32} 2 } } */
/* { dg-final { scan-assembler-times {ld\.global\.f64} 1 } } */

static __device__ void wait(void) { __syncthreads(); }

__global__ void with_barrier(float *__restrict__ p, float *__restrict__ out) {
  float before = *p;
  wait();
  out[threadIdx.x] = *p - before;
}

__global__ void without(double *__restrict__ p, double *__restrict__ out) {
  out[0] = *p;
  out[threadIdx.x] = *p + 1;
}
