/* What the answer rules out is gone at every level; ptxas would refuse it. */
/* { dg-options "-march=sm_75" } */
/* { dg-levels -O0 -O2 } */
/* { dg-final { scan-assembler-not {__nvvm_reflect|for_ampere|flushing} } } */
/* { dg-final { scan-assembler {nanosleep} } } */

_Static_assert(__CUDA_ARCH__ == 750, "");

__global__ void choose(void) {
  if (__nvvm_reflect("__CUDA_ARCH") >= 800)
    asm volatile("for_ampere;");
  else if (!__nvvm_reflect("__CUDA_FTZ"))
    asm volatile("nanosleep.u32 10;");
  else
    asm volatile("flushing;");
}
