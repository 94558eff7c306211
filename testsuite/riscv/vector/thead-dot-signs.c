/* The other signs of XTheadVdot.  */
/* { dg-options "-O2 -march=rv64gcv_xtheadvdot" } */
/* { dg-final { scan-assembler {\tth\.vmaqa\.vv\t.*\tth\.vmaqau\.vv\t.*\tth\.vmaqaus\.vx\t} } } */
#include <riscv_vector.h>

vint32m1_t both_signed (vint32m1_t sum, vint8m1_t a, vint8m1_t b) { return __riscv_th_vmaqa_vv_i32m1 (sum, a, b, 4); }
vuint32m1_t neither (vuint32m1_t sum, vuint8m1_t a, vuint8m1_t b) { return __riscv_th_vmaqau (sum, a, b, 4); }
vint32m1_t second (vint32m1_t sum, uint32_t a, vint8m1_t b) { return __riscv_th_vmaqaus_vx_i32m1 (sum, a, b, 4); }
