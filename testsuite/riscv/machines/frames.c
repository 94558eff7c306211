/* Frames around every size at which the prologue changes, with values that live across calls and stack arguments.  */
#include <stdarg.h>
#include "support/check.h"

OPAQUE void fill (volatile char *bytes, long size)
{
  CHECK ((long) __builtin_frame_address (0) % 16 == 0);
  while (size--)
    bytes[size] = size;
}

#define PARAMETERS long a, long b, long c, long d, long e, long f, long g, long h, long i, long j
#define SUM (a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j)
#define ARGUMENTS 1, 2, 3, 4, 5, 6, 7, 8, 9, 10

OPAQUE long sum (PARAMETERS) { return SUM; }

#define FRAME(size) \
  OPAQUE long fixed##size (PARAMETERS) \
  { \
    volatile char bytes[size], other[size]; \
    fill (bytes, size), fill (other, size); \
    return SUM + bytes[size - 1] - other[size - 1] + bytes[a] - other[a] + sum (ARGUMENTS); \
  } \
  OPAQUE long leaf##size (PARAMETERS) \
  { \
    volatile char bytes[2 * size]; \
    bytes[a] = 1, bytes[2 * size - 1] = 2; \
    return SUM + bytes[1] + bytes[2 * size - a]; \
  } \
  OPAQUE long moving##size (PARAMETERS) \
  { \
    volatile char bytes[2 * size], other[j * 7]; \
    fill (bytes, 2 * size), fill (other, j * 7); \
    return SUM + sum (ARGUMENTS) + bytes[69] - other[69]; \
  }
#define SIZES(X) X (40) X (250) X (960) X (1016) X (1024) X (2000) X (2048) X (2090) X (70000)
SIZES (FRAME)

OPAQUE long unnamed (int count, ...)
{
  volatile char bytes[3000];
  va_list list;
  long total = 0;
  fill (bytes, sizeof bytes);
  va_start (list, count);
  while (count--)
    total += va_arg (list, int), total += va_arg (list, long long) >> 32;
  va_end (list);
  return total;
}

OPAQUE void *caller (void)
{
  volatile char bytes[9000];
  fill (bytes, sizeof bytes);
  return __builtin_return_address (0);
}

int main (void)
{
#define RUN(size) CHECK (fixed##size (ARGUMENTS) == 770 && leaf##size (ARGUMENTS) == 388 && moving##size (ARGUMENTS) == 770);
  SIZES (RUN)
  CHECK (unnamed (4, 1, 2ll << 32, 3, 4ll << 32, 5, 6ll << 32, 7, 8ll << 32) == 36);
  CHECK ((unsigned long) caller () - (unsigned long) main < 8192);
}
