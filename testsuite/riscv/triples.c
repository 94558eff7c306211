/* Linux has position independence and unwind tables, and bare metal has neither.  */
/* { dg-levels "-DXLEN=64 -DLINUX" "--target=riscv32-linux-gnu -DXLEN=32 -DLINUX" "--target=riscv64-unknown-elf -DXLEN=64" "--target=riscv32-unknown-elf -DXLEN=32" } */
/* { dg-final { scan-assembler {\.cfi_startproc.*\tlla\t} { target { any-opts -DLINUX } } } } */
/* { dg-final { scan-assembler-not {\.cfi_|\tlla\t} { target { no-opts -DLINUX } } } } */

#if __riscv_xlen != XLEN || defined __PIE__ != defined LINUX || defined __linux__ != defined LINUX
#error "the triple has other defaults"
#endif

int counter;
int *address (void) { return &counter; }
