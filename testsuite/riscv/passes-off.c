/* Each of the target's passes has a flag that turns it off.  */
/* { dg-levels -O1 "-O1 -mno-delete-sext" "-O1 -mno-delete-fsrm" } */
/* { dg-options "-fno-ree" } */
/* { dg-final { scan-assembler {sext\.w} { target { any-opts -mno-delete-sext } } } } */
/* { dg-final { scan-assembler-not {sext\.w} { target { no-opts -mno-delete-sext } } } } */
/* { dg-final { scan-assembler-times {csrwi\tfrm,1} 2 { target { any-opts -mno-delete-fsrm } } } } */
/* { dg-final { scan-assembler-times {csrwi\tfrm,1} 1 { target { no-opts -mno-delete-fsrm } } } } */

void other (void);

long either (int x, int y, int c)
{
  int value = c ? x / y : x * y;
  other ();
  return value;
}

void twice (void) { __builtin_riscv_fsrm (1), __builtin_riscv_fsrm (1); }
