/* Values that word instructions, loads and the caller have extended are not extended again, through phis too. */
/* { dg-options "-O2" } */
/* { dg-final { scan-assembler-not {sext\.w} } } */
int collatz(int n, const int *limit) {
  int steps = 0;
  while (n != 1 && steps < *limit) {
    n = n & 1 ? 3 * n + 1 : n >> 1;
    steps++;
  }
  return steps;
}

long mixed(int a, int b, const int *p) { return (a | *p) ^ b; }
