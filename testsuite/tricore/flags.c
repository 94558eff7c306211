/* The flags that take instructions away.  */
/* { dg-levels -O2 "-O2 -fno-branch-count-reg -msoft-float" } */
/* { dg-final { scan-assembler {\tloop\t.*\tadd\.f\t} { target { no-opts -msoft-float } } } } */
/* { dg-final { scan-assembler-not {\tloop\t|\tadd\.f\t} { target { any-opts -msoft-float } } } } */
/* { dg-final { scan-assembler {__addsf3} { target { any-opts -msoft-float } } } } */

void count(volatile int *port, unsigned n) {
  while (n--) *port = 0;
}

float sum(float a, float b) { return a + b; }
