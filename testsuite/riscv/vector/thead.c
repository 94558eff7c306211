/* XTheadVector has its own names and vsetvli, and no immediate length.  */
/* { dg-options "-O2 -mcpu=c906fdv" } */
#include <riscv_vector.h>

void scale (int16_t *out, const int32_t *in)
{
  __riscv_vse16 (out, __riscv_vnsra (__riscv_vle32_v_i32m2 (in, 4), 3, 4), 4);
}

/* { dg-final { scan-assembler {th\.vsetvli\tzero,[a-z]\d,e32,m2\n\tth\.vle\.v.*e16,m1\n\tth\.vnsra\.vi.*th\.vse\.v} } } */
