/* A definition that another module may replace says nothing about calls to it.  */
/* { dg-additional-options "-fPIC" } */
/* { dg-final { scan-assembler {call\texported} } } */
/* { dg-final { scan-assembler {call\tweak} } } */
/* { dg-final { scan-assembler-not {call\thidden} } } */

int exported(void) { return 1; }
__attribute__((weak, visibility("hidden"))) int weak(void) { return 2; }
__attribute__((visibility("hidden"))) int hidden(void) { return 3; }

int f(void) { exported(), weak(), hidden(); return 0; }
