/* An operation with a constant at the border of an immediate's range equals the same operation with a variable.  */
#include "support/check.h"

#define BORDERS(X, T) \
  X (T, 0, 0) X (T, 1, 1) X (T, m1, -1) X (T, 2047, 2047) X (T, 2048, 2048) X (T, m2048, -2048) X (T, m2049, -2049) \
  X (T, 4094, 4094) X (T, m4097, -4097) X (T, two_bits, 0x10800) X (T, clear, ~0x40010) X (T, top, 0x80000000)

#define OPERATIONS(T, x, y, out) \
  out[0] = (T) ((unsigned long) x + y), out[1] = x & y, out[2] = x | y, out[3] = x ^ y, out[4] = x == y, out[5] = x != y, \
  out[6] = x < y, out[7] = x <= y, out[8] = x > y, out[9] = x >= y, out[10] = x < y ? x : y, out[11] = x & 1 ? y : x; \
  if (x <= y) out[12] = 1; \
  if (x < y) out[13] = 1

typedef unsigned long ulong;
typedef volatile long results[14];

#define VARIABLE(T) OPAQUE void T##_variable (T x, T y, results out) { OPERATIONS (T, x, y, out); }
#define FIXED(T, name, y) OPAQUE void T##_##name (T x, results out) { OPERATIONS (T, x, (T) (y), out); }
#define DEFINE(T) VARIABLE (T) BORDERS (FIXED, T)
DEFINE (int) DEFINE (unsigned) DEFINE (long) DEFINE (ulong)

OPAQUE void compare (results a, results b)
{
  for (int i = 0; i < 14; i++)
    CHECK (a[i] == b[i]), a[i] = b[i] = 0;
}

results fixed, variable;

int main (void)
{
  static const unsigned long steps[] = { 0, 1, -1, 0x7fffffff, 0x80000000, -1ul / 2, -1ul / 2 + 1 };
  for (unsigned i = 0; i < COUNT (steps); i++)
    {
#define RUN(T, name, y) T##_##name (y + steps[i], fixed), T##_variable (y + steps[i], y, variable), compare (fixed, variable);
      BORDERS (RUN, int) BORDERS (RUN, unsigned) BORDERS (RUN, long) BORDERS (RUN, ulong)
    }
}
