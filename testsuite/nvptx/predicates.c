/* Three tests are one branch, and no truth value becomes an integer. */
/* { dg-final { scan-assembler-times {(?:and|or)\.pred} 2 } } */
/* { dg-final { scan-assembler-times {\mbra\M} 1 } } */
/* { dg-final { scan-assembler-not {selp} } } */

void store(int a, int b, int c, int *place) {
  if (a < b && (b < c || c == 7))
    *place = a;
}
