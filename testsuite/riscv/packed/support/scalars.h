/* Plain C that the scalar instructions are selected from. */

#define OPAQUE __attribute__ ((noipa))

OPAQUE short add_q15 (short a, short b) { int sum = a + b; return sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum; }
OPAQUE unsigned add_unsigned (unsigned a, unsigned b) { return a + b < a ? -1 : a + b; }
OPAQUE int clip (int x) { return x > 127 ? 127 : x < -128 ? -128 : x; }
OPAQUE int clip_unsigned (int x) { return x < 0 ? 0 : x > 1023 ? 1023 : x; }
OPAQUE int larger (int a, int b) { return a > b ? a : b; }
OPAQUE int average (int a, int b) { return ((long long) a + b + 1) >> 1; }
OPAQUE int halve (int a, int b) { return ((long long) a + b) >> 1; }
OPAQUE int round_q15 (int x) { return (x + 0x4000) >> 15; }
OPAQUE int high (int a, int b) { return (long long) a * b >> 32; }
OPAQUE int high_rounded (int a, int b) { return ((long long) a * b + 0x80000000) >> 32; }
OPAQUE int scale (int a, short b) { return (long long) a * b >> 16; }
OPAQUE int halves (int a, int b) { return (short) a * (b >> 16); }
OPAQUE int accumulate (int sum, int a, int b) { return sum + a * b; }
OPAQUE long long accumulate_long (long long sum, int a, int b) { return sum + (long long) a * b; }

OPAQUE int
add_q31 (int a, int b)
{
  long long sum = (long long) a + b;
  return sum > 0x7fffffff ? 0x7fffffff : sum < -0x7fffffff - 1 ? -0x7fffffff - 1 : sum;
}

OPAQUE long long
dot_long (const int *a, const int *b, int count)
{
  long long sum = 0;
  for (int i = 0; i < count; i++)
    sum += (long long) a[i] * b[i];
  return sum;
}
