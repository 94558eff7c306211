/* -O2 peels a short loop completely, though the code grows, unless told not to. */
/* { dg-options "" } */
/* { dg-levels -O1 -O2 {-O2 -fno-peel-loops} } */
/* { dg-final { scan-assembler-times {st\.volatile} 1 { target { any-opts -O1 -fno-peel-loops } } } } */
/* { dg-final { scan-assembler-times {st\.volatile} 12 { target { { any-opts -O2 } && { no-opts -fno-peel-loops } } } } } */

void fill(volatile int *p, int x) {
  for (int i = 0; i < 12; i++)
    p[i] = (p[i + 20] ^ x) * p[i + 40] + x;
}
