/* Instructions of one element width are brought together.  */
/* { dg-levels -O2 "-O2 -fdisable-rtl-shapes" } */
/* { dg-options "-march=rv64gcv -fno-schedule-insns -fno-schedule-insns2" } */
/* { dg-final { scan-assembler-times {\tvsetvli\t} 2 { target { no-opts -fdisable-rtl-shapes } } } } */
/* { dg-final { scan-assembler-times {\tvsetvli\t} 4 { target { any-opts -fdisable-rtl-shapes } } } } */
#include <riscv_vector.h>

void alternate (vint32m1_t a, vint8m1_t b, size_t vl)
{
  a = __riscv_vadd (a, 1, vl);
  b = __riscv_vadd (b, 2, vl);
  a = __riscv_vmul (a, a, vl);
  b = __riscv_vmul (b, b, vl);
  __asm__ volatile ("" : : "vr" (a), "vr" (b));
}
