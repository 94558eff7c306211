/* More live values than registers, across hot and cold calls. Each result is compared with one kept in memory. */
/* { dg-do run } */
/* { dg-levels -O0 -O1 -O2 -Os } */

#define OPAQUE __attribute__((noipa))
#define EIGHT(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7)
#define FORTY(F) EIGHT(F, 1) EIGHT(F, 2) EIGHT(F, 3) EIGHT(F, 4) EIGHT(F, 5)

OPAQUE int scramble(int x) {
  __asm__ volatile("li a1,-1; li a2,-1; li a3,-1; li a4,-1; li a5,-1; li t0,-1; li t3,-1; li t6,-1"
                   ::: "a1", "a2", "a3", "a4", "a5", "t0", "t3", "t6");
  return x + 1;
}

#define DECLARE(n) T v##n = seed + n;
#define MIX(n) v##n += last, last = v##n / 4;
#define MIX_OR_CALL(n) if (__builtin_expect(i == n % 16, 0)) v##n += scramble(i); MIX(n)
#define SUM(n) sum = sum / 2 + v##n;
#define DEFINE(name) \
  OPAQUE T name(int seed) { \
    FORTY(DECLARE) \
    T last = 1, sum = 0; \
    for (int i = 0; i < 12; i++) { \
      FORTY(MIX) \
      if (i & 1) \
        last += scramble(i); \
      FORTY(MIX_OR_CALL) \
    } \
    FORTY(SUM) \
    return sum; \
  }

#define T unsigned
DEFINE(words)
#undef T
#define T volatile unsigned
DEFINE(words_in_memory)
#undef T
#define T unsigned long long
DEFINE(longs)
#undef T
#define T volatile unsigned long long
DEFINE(longs_in_memory)
#undef T
#define T double
DEFINE(doubles)
#undef T
#define T volatile double
DEFINE(doubles_in_memory)

int main(void) {
  return words(3) != words_in_memory(3) || longs(5) != longs_in_memory(5) || doubles(7) != doubles_in_memory(7);
}
