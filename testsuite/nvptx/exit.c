/* { dg-final { scan-assembler {fail, \(\);\n\t\}\n\texit;} } } */
/* { dg-final { scan-assembler {trap;\n\texit;} } } */
/* { dg-final { scan-assembler {\.extern \.func fail \(\);} } } */

_Noreturn void fail(void);

__attribute__((kernel)) void check(int *values) {
  if (values[0] < 0)
    fail();
  if (values[1] < 0)
    __builtin_trap();
  values[2] = 1;
}
