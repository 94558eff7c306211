/* { dg-options "-O2 --md=$srcdir/support/spellings.md" } */
#define KEEP __attribute__ ((noipa))

KEEP long dot (long sum, long a, long b) { return sum - (b ^ 5) + a * 8; }
KEEP long mask (long a, long b) { return a & ~(b << 7); }
KEEP int sad (int a, int b, int sum) { return sum + __builtin_abs (a - b); }
KEEP long clamp (long x) { x = x > 255 ? 255 : x; return x < 0 ? 0 : x; }
KEEP unsigned long distance (unsigned long a, unsigned long b) { return a > b ? a - b : b - a; }
KEEP long signed_distance (long a, long b) { return a < b ? b - a : a - b; }
KEEP unsigned spread (unsigned a, unsigned b) { return a > b ? a - b : b - a; }
KEEP short saturate (short a, short b) { int d = a - b; return d < -32768 ? -32768 : d > 32767 ? 32767 : d; }

/* No instruction does these. */
KEEP int magnitude (int a) { return __builtin_abs (a); }
KEEP long smaller (long a, long b) { return a < b ? a : b; }
KEEP long choose (int test, long a, long b) { return test > 3 ? a : b; }

/* { dg-final { scan-assembler-times {\tt\.dot\t} 1 } } */
/* { dg-final { scan-assembler-times {\tt\.mask\t} 1 } } */
/* { dg-final { scan-assembler-times {\tt\.sad\t} 1 } } */
/* { dg-final { scan-assembler-times {\tt\.clamp\t} 1 } } */
/* { dg-final { scan-assembler-times {\tt\.distance\t} 1 } } */
/* { dg-final { scan-assembler-times {\tt\.sdistance\t} 1 } } */
/* { dg-final { scan-assembler-times {\tt\.spread\t} 1 } } */
/* { dg-final { scan-assembler-times {\tt\.subsat\t} 1 } } */
