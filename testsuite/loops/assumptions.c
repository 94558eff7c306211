/* What may not move out of a loop, or be widened, since the loop would not have done it.  */
/* { dg-do run } */
/* { dg-levels -O1 -O2 -O3 } */
/* { dg-options "-fwrapv" } */
#include <fenv.h>
#define KEEP __attribute__ ((noipa))

KEEP int loads (const int *flags, int n, const int *p) { int s = 0; for (int i = 0; i < n; i++) if (flags[i]) s += *p; return s; }
KEEP void stores (const int *flags, int n, long *p) { for (int i = 0; i < n; i++) if (flags[i]) *p += i; }
KEEP double divides (const int *flags, int n, double d) { double s = 0; for (int i = 0; i < n; i++) if (flags[i]) s += 1 / d; return s; }
KEEP long wraps_signed (int from, int to) { long s = 0; for (int i = from; i != to; i++) s += i * 3L; return s; }
KEEP long wraps_unsigned (unsigned from, unsigned to) { long s = 0; for (unsigned i = from; i != to; i++) s += i * 3L; return s; }
/* The exit cannot test `i << 62`, which reaches its last value early.  */
KEEP unsigned long strides (volatile unsigned long *p, unsigned long n) { for (unsigned long i = 0; i < n; i++) *p = i << 62; return *p; }

int
main (void)
{
  static const int never[8];
  static const long read_only = 1;
  stores (never, 8, (long *) &read_only);
  if (loads (never, 8, 0) != 0)
    return 1;
  if (divides (never, 8, 0) != 0 || fetestexcept (FE_DIVBYZERO))
    return 2;
  if (wraps_signed (0x7fffffff, -0x7fffffff) != -3 || wraps_unsigned (-1, 2) != 3 * 0x100000000)
    return 3;
  unsigned long last;
  return strides (&last, 8) != 3UL << 62;
}
