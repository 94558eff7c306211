/* An interrupt handler keeps the vector registers that it changes, and the vector state.  */
/* { dg-do assemble } */
/* { dg-options "-O2 -march=rv64gcv" } */
#include <riscv_vector.h>

int32_t counts[4];

__attribute__ ((interrupt)) void count (void)
{
  __riscv_vse32 (counts, __riscv_vadd (__riscv_vle32_v_i32m1 (counts, 4), 1, 4), 4);
}

/* { dg-final { scan-assembler {vstart,zero.*vs1r\.v\tv1,.*vadd.*vl1re?8?\.v\tv1,.*vsetvl\tzero.*csrw\tvstart.*mret} } } */
/* { dg-final { scan-assembler-times {vs1r} 1 } } */
