/* -O2 peels a short loop completely, though the code grows. */
/* { dg-options "" } */
/* { dg-levels -O1 -O2 } */
/* { dg-final { scan-assembler-times {st\.volatile} 1 { target { any-opts -O1 } } } } */
/* { dg-final { scan-assembler-times {st\.volatile} 12 { target { any-opts -O2 } } } } */

void fill(volatile int *p, int x) {
  for (int i = 0; i < 12; i++)
    p[i] = (p[i + 20] ^ x) * p[i + 40] + x;
}
