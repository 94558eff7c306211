/* { dg-do run } */
/* { dg-options "" } */
/* { dg-levels -O1 -O2 -O3 -Os } */

static int odd(unsigned n);
static inline int even(unsigned n) { return n == 0 || odd(n - 1); }
static int odd(unsigned n) { return n != 0 && even(n - 1); }
/* `step` is constant around the cycle; `depth` only seems to be.  */
static int walk(int step, int depth) { return depth == 5 ? 0 : step + walk(step, depth + 1); }

int main(void) { return !even(10) || odd(10) || walk(3, 0) != 15; }
