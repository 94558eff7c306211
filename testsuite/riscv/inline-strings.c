/* The loops over words need orc.b or th.tstnbz, and a level that optimizes for speed.  */
/* { dg-levels "-O2 -march=rv64gc_zbb -DINLINE" "-O0 -march=rv64gc_zbb" "-Os -march=rv64gc_zbb" "-O2 -march=rv64gc" } */
/* { dg-options "-minline-strlen -minline-strcmp -minline-strncmp" } */
/* { dg-final { scan-assembler-not {call|tail} { target { any-opts -DINLINE } } } } */
/* { dg-final { scan-assembler-bound {\torc\.b\t} >= 3 { target { any-opts -DINLINE } } } } */
/* { dg-final { scan-assembler-times {\t(?:call|tail)\tstr} 3 { target { no-opts -DINLINE } } } } */

unsigned long length (const char *s) { return __builtin_strlen (s); }
int compare (const char *a, const char *b) { return __builtin_strcmp (a, b); }
int compare_start (const char *a, const char *b, unsigned long n) { return __builtin_strncmp (a, b, n); }
