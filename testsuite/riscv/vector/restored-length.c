/* The inner loop changes the length and what follows restores it, so the outer loop finds it as it left it.  */
/* { dg-options "-O2 -march=rv64gcv" } */
/* { dg-final { scan-assembler {(?n)^stripes:\n(\t.*\n)*\tvsetvli\t} } } */
/* { dg-final { scan-assembler-times {\tvsetvli\t} 3 } } */

#include <riscv_vector.h>

void stripes(int **rows, int count, size_t width) {
  size_t most = __riscv_vsetvlmax_e32m1();
  for (int i = 0; i < count; i++) {
    int *at = rows[i];
    if (!at) continue;
    vint32m1_t colour = __riscv_vmv_v_x_i32m1(i, most);
    size_t left = width;
    do {
      size_t now = __riscv_vsetvl_e32m1(left);
      __riscv_vse32(at, colour, now);
      at += now, left -= now;
    } while (left);
    __riscv_vse32(at, colour, most);
  }
}
