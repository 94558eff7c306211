/* XTheadVdot runs at the width of its sums.  */
/* { dg-options "-O2 -mcpu=c908v" } */
#include <riscv_vector.h>

vint32m1_t dot (vbool8_t mask, vint32m1_t sum, vint8m1_t a, vuint8m1_t b, size_t vl)
{
  return __riscv_th_vmaqasu (mask, __riscv_th_vmaqa_vx_i32m1 (sum, 0x01020304, a, vl), a, b, vl);
}

/* { dg-final { scan-assembler {e32,m1.*th\.vmaqa\.vx\tv8,[a-z]\d,v9\n\tth\.vmaqasu\.vv\tv8,v9,v10,v0\.t} } } */
