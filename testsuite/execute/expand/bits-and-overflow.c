/* Bit counts, rotations, double-word shifts and overflow checks agree with definitions that go a bit at a time.  */
extern void abort (void);
#define CHECK(c) do { if (!(c)) abort (); } while (0)

typedef unsigned long long u64;
static volatile const u64 samples[] = {
  1, 2, 3, 0x80, 0xff, 0x7fff, 0x8000, 0x10000, 46341, 0x7fffffff, 0x80000000, 0xffffffff, 0x100000000, 3037000500,
  0x0123456789abcdef, 0x7fffffffffffffff, 0x8000000000000000, -46341ull, -2ull, -1ull
};
#define COUNT (sizeof samples / sizeof *samples)

static void
bits (u64 x, int width, int clz, int ctz, int ones, int parity, int ffs, int clrsb, u64 swapped)
{
  int set = 0, lowest = -1, highest = -1, signs = 0;
  for (int i = 0; i < width; i++)
    {
      if (x >> i & 1)
	set++, highest = i, lowest = lowest < 0 ? i : lowest;
      CHECK ((swapped >> (i ^ (width - 8)) & 1) == (x >> i & 1));
    }
  while (signs < width - 1 && (x >> (width - 2 - signs) & 1) == (x >> (width - 1) & 1))
    signs++;
  CHECK (clz == width - 1 - highest && ctz == lowest && ones == set && parity == set % 2);
  CHECK (ffs == lowest + 1 && clrsb == signs);
}

#define SHIFTS(name, U, S) \
  __attribute__ ((noipa)) void name (U x) \
  { \
    const unsigned width = 8 * sizeof x; \
    U left = x, right = x, rotated = x; \
    S arithmetic = x; \
    for (volatile unsigned n = 0; n < width; n++) \
      { \
	unsigned k = n; \
	CHECK ((U) (x << k) == left && x >> k == right && (S) x >> k == arithmetic); \
	CHECK ((U) (x << k | x >> (-k & (width - 1))) == rotated); \
	left += left, right >>= 1, arithmetic >>= 1, rotated += rotated + ((S) rotated < 0); \
      } \
  }
SHIFTS (shifts32, unsigned, int)
SHIFTS (shifts64, u64, long long)
#ifdef __SIZEOF_INT128__
SHIFTS (shifts128, unsigned __int128, __int128)
#endif

#define OVERFLOWS(name, T, MIN, MAX) \
  __attribute__ ((noipa)) void name (T a, T b) \
  { \
    T r; \
    CHECK (__builtin_add_overflow (a, b, &r) == (b > 0 ? a > MAX - b : a < MIN - b)); \
    CHECK (__builtin_sub_overflow (a, b, &r) == (b > 0 ? a < MIN + b : a > MAX + b)); \
    CHECK (__builtin_add_overflow (a, (T) 5, &r) == (a > MAX - 5)); \
    int overflows = __builtin_mul_overflow (a, b, &r); \
    CHECK (overflows == (MIN != 0 && a == (T) -1 ? b == MIN : a && r / a != b)); \
  }
OVERFLOWS (overflow32, int, (-0x7fffffff - 1), 0x7fffffff)
OVERFLOWS (overflowu32, unsigned, 0, 0xffffffff)
OVERFLOWS (overflow64, long long, (-0x7fffffffffffffff - 1), 0x7fffffffffffffff)
OVERFLOWS (overflowu64, u64, 0, -1ull)
#ifdef __SIZEOF_INT128__
#define MAX128 ((__int128) (~(unsigned __int128) 0 >> 1))
OVERFLOWS (overflow128, __int128, (-MAX128 - 1), MAX128)
#endif

int
main (void)
{
  for (unsigned i = 0; i < COUNT; i++)
    {
      u64 x = samples[i];
      unsigned y = x;
      bits (x, 64, __builtin_clzll (x), __builtin_ctzll (x), __builtin_popcountll (x), __builtin_parityll (x),
	    __builtin_ffsll (x), __builtin_clrsbll (x), __builtin_bswap64 (x));
      if (y)
	bits (y, 32, __builtin_clz (y), __builtin_ctz (y), __builtin_popcount (y), __builtin_parity (y),
	      __builtin_ffs (y), __builtin_clrsb (y), __builtin_bswap32 (y));
      CHECK (__builtin_bswap16 (y) == ((y & 0xff) << 8 | (y >> 8 & 0xff)));
      shifts32 (x), shifts64 (x);
      for (unsigned j = 0; j < COUNT; j++)
	{
	  u64 z = samples[j];
	  overflow32 (x, z), overflowu32 (x, z), overflow64 (x, z), overflowu64 (x, z);
#ifdef __SIZEOF_INT128__
	  shifts128 ((unsigned __int128) x << 64 | z);
	  overflow128 ((unsigned __int128) x << 64 | z, (long long) z);
	  overflow128 (x, (unsigned __int128) z << 32);
#endif
	}
    }
  return 0;
}
