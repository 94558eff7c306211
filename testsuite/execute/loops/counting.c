/* Every kind of counted loop does what the same loop over a volatile counter does, at the ends of its type too.  */
/* { dg-levels -O2 -O3 } */
extern void abort (void);

typedef unsigned long long u64;
static int table[600];
#define MIDDLE (table + 300)

/* The first form has one exit and addresses memory; the second may leave early; the third only counts.  */
#define BODIES(name, T, V, test, step) \
  __attribute__ ((noipa)) u64 name (T first, T last) \
  { \
    u64 sum = 0; \
    V T i; \
    int *p = MIDDLE, k = 0; \
    for (i = first; test; step) sum = sum * 3 + *p++ + (u64) i; \
    for (i = first; test; step) if ((sum += MIDDLE[k++]) % 11 == 0) break; \
    sum += i + k; \
    for (i = first; test; step) k += 3; \
    sum += i + k; \
    if (first < 100 && last < 100 && (long long) first > -100 && (long long) last > -100) \
      { \
	for (i = first; test; step) sum += MIDDLE[i] ^ MIDDLE[2 * (long long) i + 1]; \
	i = first; \
	do sum += MIDDLE[i], step; while (test && k-- > 0); \
      } \
    return sum; \
  }
#define LOOP(name, T, test, step) BODIES (name, T, , test, step) BODIES (name##_slowly, T, volatile, test, step)
#define TYPE(name, T, MIN, MAX) \
  LOOP (name##_lt, T, i < last, i++) \
  LOOP (name##_le3, T, i <= last, i += 3) \
  LOOP (name##_lt4, T, i < last, i += 4) \
  LOOP (name##_gt, T, i > last, i--) \
  LOOP (name##_ge2, T, i >= last, i -= 2) \
  LOOP (name##_ne, T, i != last && first <= last, i++) \
  static void name (void) \
  { \
    const T starts[] = { MIN + 4, 4, MAX / 2 - 3, MAX - 13 }; \
    for (int s = 0; s < 4; s++) \
      for (int a = 0; a < 10; a++) \
	for (int b = 0; b < 10; b++) \
	  { \
	    T x = starts[s] + a, y = starts[s] + b; \
	    SAME (name##_lt) SAME (name##_le3) SAME (name##_lt4) SAME (name##_gt) SAME (name##_ge2) SAME (name##_ne) \
	  } \
  }
#define SAME(f) if (f (x, y) != f##_slowly (x, y)) abort ();

TYPE (uchar, unsigned char, 0, 255)
TYPE (sshort, short, -32768, 32767)
TYPE (sint, int, (-0x7fffffff - 1), 0x7fffffff)
TYPE (uint, unsigned, 0, 0xffffffff)
TYPE (slong, long, (-__LONG_MAX__ - 1), __LONG_MAX__)

/* Counters that wrap on the way.  */
__attribute__ ((noipa)) u64
wraps (unsigned first, unsigned last)
{
  u64 sum = 0;
  for (unsigned i = first; i != last; i++)
    sum += i;
  for (unsigned char i = first; i != (unsigned char) last; i++)
    sum += table[i];
  return sum;
}

/* A bound that is a multiple of the address space away must not be mistaken for a near one.  */
__attribute__ ((noipa)) unsigned long
search (const int *p, unsigned long n, int wanted)
{
  for (unsigned long i = 0; i < n; i++)
    if (p[i] == wanted)
      return 1;
  return 0;
}

int
main (void)
{
  for (int i = 0; i < 600; i++)
    table[i] = i * i;
  uchar (), sshort (), sint (), uint (), slong ();
  if (wraps (-2, 2) != 0xfffffffeull + 0xffffffff + 1 + 254 * 254 + 255 * 255 + 1 || !search (table, -1ul / 4 + 3, 81))
    abort ();
  return 0;
}
