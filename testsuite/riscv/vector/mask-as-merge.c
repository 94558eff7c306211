/* One value is both the mask, which has to be in v0, and what the result keeps where the mask is clear.  */
/* { dg-do run } */
/* { dg-levels -O0 -O2 } */
/* { dg-options "-march=rv64gcv" } */

#include <riscv_vector.h>

__attribute__((noipa)) unsigned char between(const int *values, int low, int high) {
  unsigned char bits;
  vint32m2_t lanes = __riscv_vle32_v_i32m2(values, 8);
  vbool16_t above = __riscv_vmsgt(lanes, low, 8);
  __riscv_vsm(&bits, __riscv_vmsle_mu(above, above, lanes, high, 8), 8);
  return bits;
}

int main(void) { return between((int[]){1, 5, 9, 3, 4, 2, 7, 6}, 2, 6) != 0x9a; }
