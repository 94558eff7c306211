/* The header needs no extension, so one function of a scalar unit can use vectors.  */
/* { dg-do run } */
/* { dg-options "-O2 -march=rv64gc" } */
#include <riscv_vector.h>

#ifdef __riscv_vector
#error "the macros are the unit's"
#endif

__attribute__ ((target ("arch=+v"))) void triple (int32_t *values)
{
  __riscv_vse32 (values, __riscv_vmul (__riscv_vle32_v_i32m1 (values, 3), 3, 3), 3);
}

int main (void)
{
  int32_t values[] = { 1, 2, 3, 4 };
  triple (values);
  return values[0] != 3 || values[2] != 9 || values[3] != 4;
}
