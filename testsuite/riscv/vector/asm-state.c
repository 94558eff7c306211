/* An asm may have changed vl and vtype, so they are set again after it.  */
/* { dg-do run } */
/* { dg-options "-O2 -march=rv64gcv" } */
#include <riscv_vector.h>

int32_t values[4] = { 1, 2, 3, 4 };

int main (void)
{
  vint32m1_t v = __riscv_vle32_v_i32m1 (values, 4);
  __asm__ volatile ("vsetivli zero,1,e8,m1,ta,ma" : "+vr" (v));
  __riscv_vse32 (values, __riscv_vadd (v, 1000, 4), 4);
  return values[0] != 1001 || values[3] != 1004;
}
