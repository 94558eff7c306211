/* { dg-options "-O2 -march=rv64gc_zbb" } */
/* A rotate is one instruction however its count was folded, masked or extended.  */
unsigned offset (unsigned x, unsigned y) { unsigned n = y + 1; return x << n | x >> (32 - n); }
unsigned inverted (unsigned x, int y) { int n = ~y; return x << n | x >> (-n & 31); }
unsigned long masked (unsigned long x, int n) { return x << (n & 63) | x >> (-n & 63); }
unsigned long from_width (unsigned long x, unsigned n) { return x >> n | x << ((64 - n) & 63); }
unsigned long difference (unsigned long x, int a, int b) { return x << (a - b) | x >> (-(a - b) & 63); }
/* { dg-final { scan-assembler-times "\tro\[lr\]w?\t" 5 } } */
/* { dg-final { scan-assembler-not "\ts(ll|rl)w?\t" } } */
