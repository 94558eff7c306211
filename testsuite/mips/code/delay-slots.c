/* Slots are filled from before, from the start of a successor, and by a copy from a loop's head. */
/* { dg-final { scan-assembler-not {\tnop} } } */

int other(int, int);
int before(int a) { return other(a, 7) + 1; }
int successor(int a, int b) { return a > 0 ? other(a + b, 2) : b - 3; }

int loop(volatile int *p, int step) {
  for (int x = 0; *p; x += step) *p = x ^ 5;
  return *p;
}
