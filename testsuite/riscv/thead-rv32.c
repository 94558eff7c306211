/* The vendor's spelling on RV32, with its own interrupt entry and the mnemonics of its assembler.  */
/* { dg-options "-O2 -mcpu=e906fd -mbare-mnemonics" } */
/* { dg-final { scan-assembler {\tipush\n.*\t\.cfi_offset 1, -12\n.*\tipop\n} } } */
/* { dg-final { scan-assembler {\tfmv\.x\.hw\t} } } */
/* { dg-final { scan-assembler-not {\tth\.|mret} } } */

#if __riscv_xlen != 32 || !defined __riscv_xtheade || !defined __riscv_float_abi_double || defined __riscv_xtheadmempair
#error the core did not choose the architecture
#endif

void serve (void);
__attribute__ ((interrupt)) void handler (void) { serve (); }
long long bits (double x) { return (union { double x; long long bits; }) { x }.bits; }
