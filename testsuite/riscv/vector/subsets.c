/* What the subsets lack, and what an intrinsic is not.  */
/* { dg-options "-march=rv64gc_zve64f_zvfhmin" } */
#include <riscv_vector.h>

void types (vint64m1_t wide, vfloat16m1_t half)
{
  vfloat64m1_t real = {}; /* { dg-error "zve64d" } */
  __riscv_vadd (wide, wide, 1);
  __riscv_vfncvt_f (__riscv_vfwcvt_f (half, 1), 1);
  __riscv_vfadd (half, half, 1); /* { dg-error "not enabled" } */
  (void) _Alignof (vint64m1_t); /* { dg-error "size" } */
}

void *address (void) { return __riscv_vadd_vv_i32m1; } /* { dg-error "__riscv_vadd_vv_i32m1" } */
