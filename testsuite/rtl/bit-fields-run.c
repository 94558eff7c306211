/* Every chain of two shifts, masks or extensions against the same chain with counts that the compiler cannot see. */
/* { dg-do run } */
/* { dg-levels -O2 -Os "-O2 -march=rv64gc_xthead" } */
#include <stdint.h>

static volatile int zero;
static const uint64_t samples[] = {0, 1, -1, 0x80, 0x8000, 0x80000000, 1ull << 63, 0x0123456789abcdef, 0xfedcba9876543210, 0x7fff7f80ff007fff};

#define MASK(T, width) ((T)(((uint64_t)2 << ((width) - 1)) - 1))
#define SHAPES(DO, U, S, a, b)                                        \
  DO(0, U, S, a, b, (U)(x << A) >> B)                                 \
  DO(1, U, S, a, b, (S)((U)x << A) >> B)                              \
  DO(2, U, S, a, b, (U)((U)x >> A) << B)                              \
  DO(3, U, S, a, b, (U)((S)x >> A) << B)                              \
  DO(4, U, S, a, b, ((U)x >> A) & MASK(U, B))                         \
  DO(5, U, S, a, b, ((S)x >> A) & MASK(S, B))                         \
  DO(6, U, S, a, b, ((U)x & MASK(U, B)) << A)                         \
  DO(7, U, S, a, b, (uint64_t)((U)x >> A) << B)                       \
  DO(8, U, S, a, b, (uint64_t)(int16_t)((U)x >> A) << B)              \
  DO(9, U, S, a, b, ((U)x & (U)(MASK(U, B) << A)) ? x : x + 3)        \
  DO(10, U, S, a, b, (S)(x >> (A + B)))

#define DEFINE(n, U, S, a, b, expression)                                      \
  __attribute__((noipa)) uint64_t known_##n##U##a##_##b(uint64_t x) {          \
    enum { A = a, B = b };                                                     \
    return expression;                                                         \
  }                                                                            \
  __attribute__((noipa)) uint64_t loaded_##n##U##a##_##b(const uint64_t *p) {  \
    enum { A = a, B = b };                                                     \
    uint64_t x = *p;                                                           \
    return expression;                                                         \
  }
#define CHECK(n, U, S, a, b, expression)                                                                    \
  {                                                                                                         \
    int A = a + zero, B = b + zero;                                                                         \
    uint64_t expected = expression;                                                                         \
    if (known_##n##U##a##_##b(x) != expected || loaded_##n##U##a##_##b(&x) != expected) __builtin_abort();  \
  }
#define COUNTS(DO, U, S) \
  SHAPES(DO, U, S, 1, 31) SHAPES(DO, U, S, 8, 8) SHAPES(DO, U, S, 16, 16) SHAPES(DO, U, S, 11, 1) SHAPES(DO, U, S, 24, 12) SHAPES(DO, U, S, 31, 2)
#define ALL(DO) \
  COUNTS(DO, uint32_t, int32_t) COUNTS(DO, uint64_t, int64_t) SHAPES(DO, uint64_t, int64_t, 32, 30) SHAPES(DO, uint64_t, int64_t, 3, 32)

ALL(DEFINE)

int main(void) {
  for (unsigned i = 0; i < sizeof samples / sizeof *samples; i++) {
    uint64_t x = samples[i];
    ALL(CHECK)
  }
}
