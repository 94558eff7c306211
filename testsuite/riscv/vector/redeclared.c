/* A declaration of an intrinsic's name is that of an ordinary function.  */
/* { dg-options "-O2 -march=rv64gcv" } */
/* { dg-final { scan-assembler {\t(call|tail)\t__riscv_vadd_vv_i32m1} } } */
#include <riscv_vector.h>

vint32m1_t __riscv_vadd_vv_i32m1 (vint32m1_t, vint32m1_t, size_t);

vint32m1_t twice (vint32m1_t a) { return __riscv_vadd_vv_i32m1 (a, a, 4); }
