/* { dg-final { scan-assembler {count\$\d+\[4\]} } } */
/* { dg-final { scan-assembler { gr\$f6\$\$df\$e\[4\]} } } */
/* { dg-final { scan-assembler { \$WARP_SZ\[4\]} } } */
/* { dg-final { scan-assembler { a\$b\[4\].* a\$b\$\[4\]} } } */

int größe, WARP_SZ, _, a$b, dotted __asm__("a.b");

const char *next(void) {
  static int count;
  return "text" + count++;
}
