/* Conditional moves and multiply-accumulate keep their sense and their width.  */
#include "support/check.h"

#define DEFINE(T, name, op) \
  OPAQUE T name##_if_##T (long c, T a, T b) { return c ? a op b : a; } \
  OPAQUE T name##_unless_##T (int c, T a, T b) { return c > 3 ? a : a op b; }
#define OPERATIONS(X, T) X (T, add, +) X (T, sub, -) X (T, and, &) X (T, or, |) X (T, xor, ^) X (T, shift, <<)
OPERATIONS (DEFINE, int) OPERATIONS (DEFINE, long)

OPAQUE long zero_or (long c, long a) { return c ? 0 : a; }
OPAQUE int constants (long c) { return c == 2047 ? -2048 : 77; }
OPAQUE long low_word (long c, long a, long b) { return (int) c ? a : b; }
OPAQUE long accumulate (int sum, int a, int b) { return (int) ((unsigned) sum + (unsigned) a * b); }
OPAQUE long subtract (long sum, long a, long b) { return sum - a * b; }
OPAQUE int halves (int sum, int a, int b) { return sum + (short) a * (short) b - (short) b * (short) b; }

int main (void)
{
#define RUN(T, name, op) \
  CHECK (name##_if_##T (1, 12, 5) == (12 op 5) && name##_if_##T (0, 12, 5) == 12); \
  CHECK (name##_unless_##T (3, 12, 5) == (12 op 5) && name##_unless_##T (4, 12, 5) == 12);
  OPERATIONS (RUN, int) OPERATIONS (RUN, long)
  CHECK (zero_or (0, 5) == 5 && zero_or (-1, 5) == 0 && constants (2047) == -2048 && constants (0) == 77);
  CHECK (low_word ((long) 0x100000000, 1, 2) == 2 && low_word (8, 1, 2) == 1);
  CHECK (accumulate (0x7fffffff, 1, 1) == -0x7fffffff - 1 && subtract (10, 3, 4) == -2 && halves (1, 0x1fffe, 0x20003) == -14);
}
