/* Multiplication, division, shifts and comparisons by a constant agree with the same operation on a variable.  */
/* { dg-levels -O0 -O2 } */
extern void abort (void);

static const long long samples[] = {
  0, 1, -1, 2, -2, 6, 7, -7, 9, 10, 99, 127, -128, 255, 1000, -1001, 32767, -32768, 65535, 123456789, -987654321,
  2147483647, -2147483647, 0x80000000, 0xfffffffe, 0xffffffff, 0x100000000, 0x123456789abcdef, -0x76543210fedcba9,
  0x7fffffffffffffff, -0x7fffffffffffffff
};

#define SAME(T, op, c) \
  do { volatile T variable = (T) (c); if ((T) (x op (T) (c)) != (T) (x op variable)) abort (); } while (0)
#define DIVISOR(T, c) SAME (T, /, c); SAME (T, %, c); SAME (T, <, c); SAME (T, >, c); SAME (T, ==, c)
#define FACTOR(T, c) SAME (T, *, c); SAME (T, *, -c); SAME (T, +, c); SAME (T, -, c)
#define COUNT(T, c) SAME (T, >>, (c) % (8 * sizeof (T)))

#define DIVISIONS(name, T) \
  __attribute__ ((noipa)) void name (T x) \
  { \
    DIVISOR (T, 1); DIVISOR (T, 2); DIVISOR (T, 3); DIVISOR (T, 7); DIVISOR (T, 10); DIVISOR (T, 14); DIVISOR (T, 16); \
    DIVISOR (T, 641); DIVISOR (T, 4096 + 1); DIVISOR (T, 1000000007); DIVISOR (T, 0x7fffffff); DIVISOR (T, 0x80000001); \
    DIVISOR (T, -3); DIVISOR (T, -7); DIVISOR (T, -8); DIVISOR (T, 0x7000000000000001); \
    COUNT (T, 1); COUNT (T, 31); COUNT (T, 32); COUNT (T, 63); COUNT (T, 64); COUNT (T, 100); \
  }
#define PRODUCTS(name, T) \
  __attribute__ ((noipa)) void name (T x) \
  { \
    FACTOR (T, 1); FACTOR (T, 3); FACTOR (T, 7); FACTOR (T, 10); FACTOR (T, 45); FACTOR (T, 100); FACTOR (T, 2048); \
    FACTOR (T, 65537); FACTOR (T, 0x100000001); \
  }

DIVISIONS (schar, signed char)
DIVISIONS (ushort, unsigned short)
DIVISIONS (sint, int)
DIVISIONS (uint, unsigned)
DIVISIONS (slong, long long)
DIVISIONS (ulong, unsigned long long)
PRODUCTS (uint_products, unsigned)
PRODUCTS (ulong_products, unsigned long long)
#ifdef __SIZEOF_INT128__
DIVISIONS (swide, __int128)
DIVISIONS (uwide, unsigned __int128)
PRODUCTS (uwide_products, unsigned __int128)
#endif

int
main (void)
{
  for (unsigned i = 0; i < sizeof samples / sizeof *samples; i++)
    {
      long long x = samples[i];
      schar (x), ushort (x), sint (x), uint (x), slong (x), ulong (x), uint_products (x), ulong_products (x);
#ifdef __SIZEOF_INT128__
      swide ((__int128) x * x * (x & 1 ? 1 : -1)), uwide (x), uwide_products (x);
#endif
    }
  return 0;
}
