/* { dg-options "-O2 -march=rv64gc" } */

static inline __attribute__ ((always_inline, target ("arch=+zbb"))) int count (long x) { return __builtin_popcountl (x); }

__attribute__ ((target ("arch=+zbb,+zbs"))) int able (long x) { return count (x); }
int unable (long x) { return count (x); } /* { dg-error "inlining failed.*extensions that the caller's lacks" } */
