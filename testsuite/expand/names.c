/* To define a standard name is enough to have it used.  */
/* { dg-options "-O2 --md=$srcdir/support/names.md" } */
/* { dg-levels -fmath-errno -fno-math-errno } */

#define CALLS(name) double calls_##name (double x) { return __builtin_##name (x); }
CALLS (sin) CALLS (cos) CALLS (tan) CALLS (atan) CALLS (tanh)
CALLS (floor) CALLS (ceil) CALLS (trunc) CALLS (round) CALLS (rint) CALLS (nearbyint)
/* { dg-final { scan-assembler-times {# (sin|cos|tan|atan|tanh|floor|ceil|btrunc|round|rint|nearbyint)df2} 11 } } */

CALLS (exp) CALLS (log)
double power (double x, double y) { return __builtin_pow (x, y); }
/* { dg-final { scan-assembler-times {# (expdf2|logdf2|powdf3)} 3 { target { any-opts -fno-math-errno } } } } */
/* { dg-final { scan-assembler-times {\ttail\t(exp|log|pow)} 3 { target { any-opts -fmath-errno } } } } */

int bits (long x) { return __builtin_clrsbl (x) + __builtin_ffsl (x) + __builtin_parityl (x); }
/* { dg-final { scan-assembler-times {# (clrsb|ffs|parity)di2} 3 } } */

unsigned long sum (unsigned long a, unsigned long b) { return a + b < a ? -1 : a + b; }
unsigned long difference (unsigned long a, unsigned long b) { return a > b ? a - b : 0; }
/* { dg-final { scan-assembler-times {# us(add|sub)di3} 2 } } */

void copies (long *to, long *from) { __builtin_memcpy (to, from, 2001); }
void moves (long *to, long *from) { __builtin_memmove (to, from, 2002); }
void fills (long *to) { __builtin_memset (to, 1, 2003); }
void loops (char *restrict to, char *from, unsigned long n) { while (n--) *to++ = *from++; }
void short_enough (long *to, long *from) { __builtin_memcpy (to, from, 4); }
void stays_a_call (long *to, long *from, unsigned long n) { __builtin_memcpy (to, from, n); }
/* { dg-final { scan-assembler {,2001\s+# block 1 at a0.*,2002\s+# block 2 at a0.*,2003\s+# block 3 at a0.*# block 1 at a0 of a2} } } */
/* { dg-final { scan-assembler-times {# block} 4 } } */
/* { dg-final { scan-assembler-times {\ttail\tmemcpy} 1 } } */
