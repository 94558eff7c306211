/* Neighbouring words, in either order, at the last offset that a pair reaches and at the first that it does not.  */
#include "support/check.h"

typedef unsigned long ulong;

#define DEFINE(T, at) \
  OPAQUE long load_##T##at (const T *p, long x) { return ((long) p[at] >> 1) - ((long) p[at + 1] >> 2) + x + p[10]; } \
  OPAQUE void rising_##T##at (T *p, T a, T b) { p[at] = a, p[at + 1] = b; } \
  OPAQUE void falling_##T##at (T *p, T a, T b) { p[at + 1] = b, p[at] = a; }
#define RUN(T, at) \
  { \
    T cells[11] = { 0 }; \
    rising_##T##at (cells, -8, 4); \
    CHECK (load_##T##at (cells, 1) == (long) (T) -8 >> 1 && !cells[at + 2]); \
    falling_##T##at (cells, 2, -4); \
    CHECK (load_##T##at (cells, 0) == 1 - ((long) (T) -4 >> 2) && !cells[at + 2]); \
  }
#define ALL(X) X (int, 6) X (int, 8) X (unsigned, 0) X (unsigned, 1) X (ulong, 6) X (ulong, 8)
ALL (DEFINE)

int main (void)
{
  ALL (RUN)
  return 0;
}
