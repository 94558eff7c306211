/* dfsrm deletes a repeated write, but not one after a call or an asm, which may have changed the mode.  */
/* { dg-options "-O1" } */
/* { dg-final { scan-assembler-times {csrwi\tfrm,1} 3 } } */

void other (void);

void set (void)
{
  __builtin_riscv_fsrm (1), __builtin_riscv_fsrm (1);
  other ();
  __builtin_riscv_fsrm (1);
  __asm__ volatile ("fsrmi 0");
  __builtin_riscv_fsrm (1);
}
