/* Of -fwrapv and -ftrapv, the later counts. */
/* { dg-options "-O2 -fwrapv -ftrapv" } */
int sum(int left, int right) { return left + right; }
/* { dg-final { scan-assembler "abort" } } */
