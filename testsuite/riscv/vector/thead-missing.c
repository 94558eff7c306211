/* Intrinsics that XTheadVector has no instruction for, and its own that are not described.  */
/* { dg-options "-march=rv64gc_xtheadvector" } */
#include <riscv_vector.h>

void lacking (vint16m1_t a, vuint16m1_t index, vfloat32m1_t f, const int8_t *bytes)
{
  __riscv_vrgatherei16 (a, index, 4); /* { dg-error "not enabled" } */
  __riscv_vfcvt_rtz_x (f, 4); /* { dg-error "not enabled" } */
  __riscv_th_vlb_v_i16m1 (bytes, 4); /* { dg-error "__riscv_th_vlb_v_i16m1" } */
}
