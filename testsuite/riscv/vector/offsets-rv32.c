/* RV32 has no indexed access with 64-bit offsets.  */
/* { dg-options "-march=rv32gcv -ffreestanding" } */
#include <riscv_vector.h>

void copy (int64_t *p, vuint32mf2_t narrow, vuint64m1_t wide)
{
  vint64m1_t values = __riscv_vluxei32_v_i64m1 (p, narrow, 4);
  __riscv_vloxei64_v_i64m1 (p, wide, 4); /* { dg-error "not enabled" } */
  __riscv_vsuxei64_v_i64m1 (p, wide, values, 4); /* { dg-error "not enabled" } */
}
