/* CUDA's fast functions are the hardware's approximations.  */
/* { dg-final { scan-assembler {sin\.approx} } } */
/* { dg-final { scan-assembler {cos\.approx} } } */
/* { dg-final { scan-assembler {ex2\.approx} } } */
/* { dg-final { scan-assembler {lg2\.approx} } } */
/* { dg-final { scan-assembler-not {\mcall\M} } } */

__host__ __device__ __forceinline__ float
blend (float x)
{
  return __sinf (x) + __cosf (x) + __expf (x) + __logf (x) + __log2f (x) + __powf (x, x);
}

__global__ void
apply (float *values)
{
  dim3 place = { threadIdx.x, 1, 1 };
  values[place.x] = blend (values[place.x]);
}
