/* A relocation names no address past its object's end. */
/* { dg-do run } */
/* { dg-levels -fpie -fno-pie } */
/* { dg-options "-O2 -fno-section-anchors -no-pie" } */
/* { dg-final { scan-assembler {table\+60} } } */
/* { dg-final { scan-assembler-not {table\+(6[1-9][0-9]|[7-9][0-9][0-9])} } } */

const int table[10][16] = {[0][15] = 1, [4][15] = 20, [9][15] = 300};

__attribute__((noipa)) int note(int value) { return value; }

int main(void) {
  int sum = 0;
  for (int row = 0; row < 10; row++)
    sum += note(table[row][15]);
  return sum != 321;
}
