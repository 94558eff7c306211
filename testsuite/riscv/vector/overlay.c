/* An overlay's define_intrinsic gives explicit and overloaded names, with their variants.  */
/* { dg-do run } */
/* { dg-options "-O2 -march=rv64gcv --md=$srcdir/support/narrow.md" } */
#include <riscv_vector.h>

int main (void)
{
  static const uint16_t in[] = { 0x110, 0x220, 0x330, 0x440 };
  uint8_t out[4];
  vuint16m2_t wide = __riscv_vle16_v_u16m2 (in, 4);
  vuint8m1_t high = __riscv_vacme_narrow (wide, 8, 4);
  __riscv_vse8 (out, __riscv_vacme_narrow_wx_u8m1_tumu (__riscv_vmsne (high, 2, 4), high, wide, 4, 3), 4);
  return __builtin_memcmp (out, "\x11\x02\x33\x04", 4);
}
