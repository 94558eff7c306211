/* Each subset says how long its registers and elements are.  */
/* { dg-levels "-march=rv64gcv -DWANTED=128,64,64" "-march=rv64gc_zve32x -DWANTED=32,32,0" "-march=rv64gc_zve64f_zvl256b -DWANTED=256,64,32" "-march=rv64gc_zve64d_zvl65536b -DWANTED=65536,64,64" } */

#define HAS(length, element, floating) \
  (__riscv_v_min_vlen == length && __riscv_v_elen == element && __riscv_v_elen_fp == floating)
#define APPLY(macro, arguments) macro (arguments)

_Static_assert (__riscv_vector && __riscv_v_intrinsic && APPLY (HAS, WANTED), "");
