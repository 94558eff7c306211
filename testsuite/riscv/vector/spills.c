/* Vectors survive calls of both conventions, register pressure and a variable-length array.  */
/* { dg-do run } */
/* { dg-levels -O0 -O2 -Os } */
/* { dg-options "-march=rv64gcv" } */
#include <riscv_vector.h>

#define CALLED __attribute__ ((noipa))

CALLED void clobber (char *bytes)
{
  *bytes = 1;
  asm volatile ("vsetvli t0,zero,e8,m8,ta,ma\n\tvmv.v.i v0,-1\n\tvmv.v.i v8,-1\n\tvmv.v.i v16,-1\n\tvmv.v.i v24,-1" ::: "t0",
                "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15", "v16",
                "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31");
}

/* The third vector comes by reference.  */
CALLED vint32m8_t choose (vbool4_t mask, vint32m8_t a, vint32m8_t b, vint32m8_t c, size_t vl)
{
  char bytes[vl];
  clobber (bytes);
  return __riscv_vadd (__riscv_vmerge (a, b, mask, vl), c, vl);
}

CALLED vint32m1x2_t swap (vint32m1x2_t pair)
{
  return __riscv_vcreate_v_i32m1x2 (__riscv_vget_i32m1 (pair, 1), __riscv_vget_i32m1 (pair, 0));
}

int main (void)
{
  int32_t in[20], out[20];
  for (int i = 0; i < 20; i++)
    in[i] = i;
  vint32m8_t a = __riscv_vle32_v_i32m8 (in, 20), b = __riscv_vmul (a, 100, 20), c = __riscv_vadd (a, 1000, 20);
  vint32m1x2_t pair = __riscv_vlseg2e32_v_i32m1x2 (in, 4);
  vint32m8_t chosen = choose (__riscv_vmsgt (a, 9, 20), a, b, c, 20);
  __riscv_vse32 (out, __riscv_vsub (__riscv_vadd (chosen, b, 20), c, 20), 20);
  for (int i = 0; i < 20; i++)
    if (out[i] != (i > 9 ? 200 : 101) * i)
      return 1;
  __riscv_vsseg2e32 (out, swap (pair), 4);
  for (int i = 0; i < 8; i++)
    if (out[i] != (i ^ 1))
      return 2;
}

/* { dg-final { scan-assembler {\.variant_cc\tchoose} } } */
/* { dg-final { scan-assembler-not {\.variant_cc\tclobber} } } */
