/* The second test repeats the first, and the loop's test never changes, but all threads must reach the same barrier. */
/* { dg-options "-O3" } */
/* { dg-final { scan-assembler-times {bar\.sync} 2 } } */

__global__ void repeated(int *p) {
  if (threadIdx.x < 4)
    p[0] = 1;
  __syncthreads();
  if (threadIdx.x < 4)
    p[1] = 2;
}

__global__ void invariant(volatile int *p, int n) {
  do {
    if (threadIdx.x == 0)
      *p = n;
    __syncthreads();
  } while (--n);
}
