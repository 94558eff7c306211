/* What XTheadVector lacks.  */
/* { dg-options "-march=rv64gcv0p7" } */
#include <riscv_vector.h>

void lacking (vint8m1_t a)
{
  vint8mf2_t half = {}; /* { dg-error "fractional LMUL" } */
  __riscv_vadd_tu (a, a, a, 4); /* { dg-error "keeps the tail" } */
  __riscv_vsext_vf2 (a, 4); /* { dg-error "not enabled" } */
}
