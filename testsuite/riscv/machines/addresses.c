/* Indexed, stepped and paired accesses, at and just past the limits of their immediates.  */
#include "support/check.h"

static union { signed char bytes[4096]; long words[4096 / sizeof (long)]; double doubles[512]; } memory;
#define MIDDLE (memory.bytes + 2048)

typedef signed char schar;
typedef unsigned short ushort;
typedef long __attribute__ ((may_alias)) word;

#define TYPES(X, n, m) X (schar, n, m) X (ushort, n, m) X (int, n, m) X (unsigned, n, m) X (word, n, m)
#define STEPS(X) TYPES (X, 1, 1) TYPES (X, 15, 15) TYPES (X, 16, 16) TYPES (X, 17, 17) TYPES (X, m16, -16) TYPES (X, m17, -17)

OPAQUE long load (void *at, int size, int is_signed)
{
  unsigned long value = 0, sign = 1ul << (8 * size - 1);
  while (size--)
    value = value << 8 | ((volatile unsigned char *) at)[size];
  return is_signed ? (value ^ sign) - sign : value;
}
#define LOAD(T, at) load (at, sizeof (T), (T) -1 < 0)

#define DEFINE(T, name, step) \
  OPAQUE T *after_##T##name (T *p, long *out) { *out = *p; return p + step; } \
  OPAQUE T *before_##T##name (T *p, long *out) { p += step; *out = *p; return p; } \
  OPAQUE T *store_##T##name (T *p, T value) { *p = value; return p + step; }
STEPS (DEFINE)

#define INDEXED(T, n, m) \
  OPAQUE long signed_##T (T *p, int i) { return p[i]; } \
  OPAQUE long unsigned_##T (T *p, long i) { return p[(unsigned) i]; } \
  OPAQUE void put_##T (T *p, long i, T value) { p[(unsigned) i] = value; }
TYPES (INDEXED, , )

OPAQUE double indexed_double (double *p, unsigned i, long j) { return p[j] = p[i] + 1; }

/* A pair may not load its own base, nor one register twice.  */
#define PAIR(i) \
  OPAQUE long swap##i (long *p) { long a = p[i], b = p[i + 1]; p[i] = b; p[i + 1] = a; return a - b; } \
  OPAQUE long words##i (unsigned *p) { return (long) p[i + 1] - (long) p[i]; }
PAIR (0) PAIR (1) PAIR (6) PAIR (8)

int main (void)
{
  for (int i = 0; i < 4096; i++)
    memory.bytes[i] = i * 37 + (i >> 3);
  long got;
#define RUN(T, name, step) \
  CHECK (after_##T##name ((T *) MIDDLE, &got) == (T *) MIDDLE + step && got == LOAD (T, MIDDLE)); \
  CHECK (before_##T##name ((T *) MIDDLE, &got) == (T *) MIDDLE + step && got == LOAD (T, (T *) MIDDLE + step)); \
  CHECK (store_##T##name ((T *) MIDDLE, -step) == (T *) MIDDLE + step && LOAD (T, MIDDLE) == (long) (T) -step);
  STEPS (RUN)

  long three = (long) 0xffffffff00000003;
#define RUN_INDEXED(T, n, m) \
  CHECK (signed_##T ((T *) MIDDLE, -5) == LOAD (T, (T *) MIDDLE - 5)); \
  put_##T ((T *) MIDDLE, three, -9); \
  CHECK (unsigned_##T ((T *) MIDDLE, three) == (long) (T) -9 && LOAD (T, (T *) MIDDLE + 3) == (long) (T) -9);
  TYPES (RUN_INDEXED, , )

  memory.doubles[7] = 2.5;
  CHECK (indexed_double (memory.doubles + 4, 3, -2) == 3.5 && memory.doubles[2] == 3.5);

  long longs[10];
  unsigned ints[10];
#define RUN_PAIR(i) \
  longs[i] = 9, longs[i + 1] = 2, ints[i] = 1, ints[i + 1] = 0x80000001; \
  CHECK (swap##i (longs) == 7 && longs[i] == 2 && longs[i + 1] == 9); \
  CHECK (sizeof (long) == 4 || words##i (ints) == 0x80000000);
  RUN_PAIR (0) RUN_PAIR (1) RUN_PAIR (6) RUN_PAIR (8)
}
