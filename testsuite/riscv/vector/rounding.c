/* A static rounding mode reaches its instruction, and neither callees, scalar code nor the caller.  */
/* { dg-do run } */
/* { dg-levels -O0 -O2 -Os } */
/* { dg-options "-march=rv64gcv" } */
#include <riscv_vector.h>

__attribute__ ((noipa)) int mode (void)
{
  return __builtin_riscv_frrm ();
}

__attribute__ ((noipa)) int round_each_way (float x, int steps)
{
  vfloat32m1_t v = __riscv_vfmv_v_f_f32m1 (x, 1);
  int digits = 0;
  while (steps--)
    {
      digits = digits * 10 + __riscv_vmv_x (__riscv_vfcvt_x (v, __RISCV_FRM_RUP, 1));
      digits = digits * 10 + mode ();
      digits = digits * 10 + __riscv_vmv_x (__riscv_vfcvt_x (v, 1));
      digits = digits * 10 + __riscv_vmv_x (__riscv_vfcvt_x (v, __RISCV_FRM_RMM, 1));
    }
  return digits;
}

int main (void)
{
  __builtin_riscv_fsrm (__RISCV_FRM_RDN);
  if (round_each_way (4.5f, 2) != 52455245 || mode () != __RISCV_FRM_RDN)
    return 1;
  vint8m1_t five = __riscv_vmv_v_x_i8m1 (5, 1);
  int up = __riscv_vmv_x (__riscv_vssra (five, 1, __RISCV_VXRM_RNU, 1));
  return up != 3 || __riscv_vmv_x (__riscv_vssra (five, 1, __RISCV_VXRM_RDN, 1)) != 2;
}
