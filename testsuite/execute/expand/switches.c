/* Tables, bit tests and searches choose the case that a chain of comparisons would.  */
extern void abort (void);

static volatile int chosen;

#define AS_CASE(low, high, result) case (T) (low) ... (T) (high): chosen = result; break;
#define AS_TEST(low, high, result) x >= (T) (low) && x <= (T) (high) ? result :
#define SWITCH(name, type, CASES) \
  __attribute__ ((noipa)) void name (type x) \
  { \
    typedef type T; \
    switch (x) { CASES (AS_CASE) default: chosen = 0; } \
    if (chosen != (CASES (AS_TEST) 0)) abort (); \
  }

#define DENSE(X) X (1, 1, 1) X (2, 2, 2) X (3, 4, 3) X (6, 6, 4) X (7, 7, 5) X (9, 9, 6) X (100, 100, 7)
#define ACROSS_ZERO(X) X (-3, -3, 1) X (-2, -2, 2) X (-1, -1, 3) X (0, 0, 4) X (1, 1, 5) X (2, 2, 6)
#define ACROSS_SIGN(X) X (120, 125, 1) X (126, 130, 2) X (131, 131, 3) X (133, 133, 4) X (250, 255, 5)
#define SPARSE(X) DENSE (X) X (200, 260, 8) X (1000, 1000, 9) X (-70, -60, 10) X (0x7fffffff, 0x7fffffff, 11) \
  X (0x80000000, 0x80000001, 12)

SWITCH (dense_int, int, DENSE)
SWITCH (dense_char, signed char, DENSE)
SWITCH (dense_long, unsigned long long, DENSE)
SWITCH (zero_char, signed char, ACROSS_ZERO)
SWITCH (zero_unsigned, unsigned, ACROSS_ZERO)
SWITCH (zero_long, long long, ACROSS_ZERO)
SWITCH (sign_char, unsigned char, ACROSS_SIGN)
SWITCH (sparse_int, int, SPARSE)
SWITCH (sparse_unsigned, unsigned, SPARSE)
SWITCH (sparse_long, long long, SPARSE)

__attribute__ ((noipa)) void
spaces (int c)
{
  switch (c)
    {
    case -1: case 9: case 10: case 13: case 27: chosen = 1; break;
    default: chosen = 0;
    }
  if (chosen != (c == -1) + (c == 9) + (c == 10) + (c == 13) + (c == 27))
    abort ();
}

int
main (void)
{
  static const long long centres[] = { 0, 1000, 0x80000000, -0x80000000ll, 0x100000000 };
  for (int i = 0; i < 5; i++)
    for (long long x = centres[i] - 300; x < centres[i] + 300; x++)
      {
	dense_int (x), dense_char (x), dense_long (x), zero_char (x), zero_unsigned (x), zero_long (x);
	sign_char (x), sparse_int (x), sparse_unsigned (x), sparse_long (x), spaces (x);
      }
  return 0;
}
