/* The constraints vr, vd and vm, and a fault-only-first load.  */
/* { dg-do run } */
/* { dg-levels -O0 -O2 } */
/* { dg-options "-march=rv64gcv" } */
#include <riscv_vector.h>

int main (void)
{
  size_t vl;
  vuint8m2_t text = __riscv_vle8ff_v_u8m2 ((const uint8_t *) "a b c d", &vl, 8), copy = text;
  asm ("vsetvli zero,%3,e8,m2,tu,mu\n\tvadd.vi %0,%1,13,%2.t" : "+vd" (copy) : "vr" (text), "vm" (__riscv_vmseq (text, ' ', vl)), "r" (vl));
  char result[8];
  __riscv_vse8 ((uint8_t *) result, copy, vl);
  return __builtin_strcmp (result, "a-b-c-d");
}
