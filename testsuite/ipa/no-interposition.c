/* { dg-additional-options "-fPIC -fno-semantic-interposition" } */
/* { dg-final { scan-assembler-not {call\texported} } } */
/* { dg-final { scan-assembler {call\tweak} } } */
int exported(void) { return 1; }
__attribute__((weak)) int weak(void) { return 2; }
int f(void) { return exported() + weak(); }
