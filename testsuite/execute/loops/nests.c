/* Strides that are not constants, variables that lag behind others, and nests that unroll.  */
/* { dg-levels -O2 -O3 } */
extern void abort (void);

#define FUNCTIONS(suffix, V) \
  __attribute__ ((noipa)) long product##suffix (const int *a, int n, int step) \
  { \
    long sum = 0; \
    for (V int i = 0; i < n; i++) \
      for (V int j = i; j >= 0; j--) \
	for (V int k = 0; k < n; k++) \
	  sum = sum % 1000003 * 3 + a[i * step + k] * a[k * step + j]; \
    return sum; \
  } \
  __attribute__ ((noipa)) long lagging##suffix (const int *a, unsigned long n) \
  { \
    long sum = 0; \
    V unsigned long i, previous = -4; \
    for (i = 0; i + 4 <= n; previous = i, i += 4) \
      sum += a[i + 3] - a[previous]; \
    return sum + previous * 1000 + i; \
  } \
  __attribute__ ((noipa)) long small##suffix (const int *a, int stop) \
  { \
    long sum = 0; \
    for (V int i = 0; i < 3; i++) \
      for (V int j = 0; j < 3; j++) \
	if ((sum += a[i * 3 - j]) == stop) \
	  return i * 10 + j; \
    return sum; \
  }
FUNCTIONS (, )
FUNCTIONS (_slowly, volatile)

int
main (void)
{
  int table[200], *middle = table + 100;
  for (int i = 0; i < 200; i++)
    table[i] = i * 7 % 13;
  for (int n = 0; n < 30; n++)
    if (product (middle, n % 10, n / 2 - 7) != product_slowly (middle, n % 10, n / 2 - 7)
	|| lagging (middle, n) != lagging_slowly (middle, n) || small (middle, n) != small_slowly (middle, n))
      abort ();
  return 0;
}
