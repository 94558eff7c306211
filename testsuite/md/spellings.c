/* { dg-options "-O2 --md=$srcdir/support/spellings.md" } */
#define KEEP __attribute__ ((noipa))

KEEP long dot (long sum, long a, long b) { return sum - (b ^ 5) + a * 8; }
KEEP long mask (long a, long b) { return a & ~(b << 7); }
KEEP int sad (int a, int b, int sum) { return sum + __builtin_abs (a - b); }
KEEP long clamp (long x) { x = x > 255 ? 255 : x; return x < 0 ? 0 : x; }
KEEP unsigned long distance (unsigned long a, unsigned long b) { return a > b ? a - b : b - a; }

/* No instruction does these. */
KEEP int magnitude (int a) { return __builtin_abs (a); }
KEEP long smaller (long a, long b) { return a < b ? a : b; }
KEEP long choose (int test, long a, long b) { return test > 3 ? a : b; }

/* { dg-final { scan-assembler-times {\tt\.dot\t} 1 } } */
/* { dg-final { scan-assembler-times {\tt\.mask\t} 1 } } */
/* { dg-final { scan-assembler-times {\tt\.sad\t} 1 } } */
/* { dg-final { scan-assembler-times {\tt\.clamp\t} 1 } } */
/* { dg-final { scan-assembler-times {\tt\.distance\t} 1 } } */
