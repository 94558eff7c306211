/* { dg-final { scan-assembler {(and|or)\.pred} } } */
/* { dg-final { scan-assembler-times {selp} 1 } } */
/* { dg-final { scan-assembler-not {%rd} } } */

int choose(int a, int b, int c) { return a < b && b < c ? a : c; }
