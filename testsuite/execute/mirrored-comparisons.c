/* A folding rule for a comparison also applies with its operands exchanged, under the mirrored operator. */
#define OPAQUE __attribute__((noipa))

OPAQUE int below(int x, int y) { return y < x - 1; }
OPAQUE int above(int x, int y) { return y > x - 1; }
OPAQUE int at_most(int x, int y) { return y <= x + 1; }
OPAQUE int at_least(int x, int y) { return y >= x + 1; }

int main(void) {
  for (int y = -2; y <= 2; y++)
    if (below(0, y) != (y == -2) || above(0, y) != (y >= 0) || at_most(0, y) != (y != 2) || at_least(0, y) != (y > 0))
      return 1;
  return 0;
}
