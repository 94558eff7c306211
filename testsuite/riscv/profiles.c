/* A profile stands for its extensions, and further ones may follow.  */
/* { dg-do assemble } */
/* { dg-levels "-march=rvi20u32 -DXLEN=32" "-march=rvi20u64 -DXLEN=64" "-march=rva20u64 -DXLEN=64 -DYEAR=20" "-march=rva22u64_zicond -DXLEN=64 -DYEAR=22" } */

#if __riscv_xlen != XLEN
#error "the profile sets XLEN"
#endif
#if defined __riscv_d != (YEAR >= 20) || defined __riscv_zbb != (YEAR >= 22) || defined __riscv_zicond != (YEAR >= 22)
#error "the profile has other extensions"
#endif

int sum (int a, int b) { return a + b; }
