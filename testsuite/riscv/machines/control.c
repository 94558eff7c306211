/* Indirect jumps and calls, and symbols in each place that they can be.  */
#include "support/check.h"

OPAQUE int twice (int x) { return 2 * x; }
OPAQUE int jump_through (int (*function) (int), int x) { return function (x); }
OPAQUE int jump_to (int x) { return twice (x + 1); }
OPAQUE int call_through (int (*function) (int), int x) { return function (x) + 1; }

OPAQUE int computed (int which)
{
  static void *const labels[] = { &&first, &&second };
  goto *labels[which];
first:
  return 10;
second:
  return 20;
}

OPAQUE int by_table (int which, int x)
{
  switch (which)
    {
    case 0: return x + 1;
    case 1: return x - 2;
    case 2: return x << 3;
    case 3: return x ^ 4;
    case 4: return x | 5;
    case 5: return -x;
    default: return 0;
    }
}

OPAQUE char *return_address (void) { return __builtin_return_address (0); }
int main (void);

extern int absent __attribute__ ((weak));
static unsigned char byte = 0x80;
static short half = -2;
static float single;
OPAQUE long extended (void) { return byte + (long) half; }
OPAQUE void store (short x, float y) { half = x, single = y; }
OPAQUE int in_first_page (int is_read) { return is_read ? *(volatile int *) 2044 : 0; }

int main (void)
{
  CHECK (jump_through (twice, 3) == 6 && jump_to (3) == 8 && call_through (twice, 3) == 7);
  CHECK (computed (0) == 10 && computed (1) == 20);
  CHECK (by_table (0, 8) == 9 && by_table (2, 8) == 64 && by_table (5, 8) == -8 && by_table (6, 8) == 0 && by_table (-1, 8) == 0);
  CHECK (!&absent && extended () == 126 && !in_first_page (0));
  CHECK ((unsigned long) (return_address () - (char *) main) < 2048);
  store (-0x80, 1.5f);
  CHECK (extended () == 0 && HIDE (single) == 1.5f);
  return 0;
}
