/* Every mix of four types, against arithmetic in 128 bits. */
/* { dg-require-effective-target int128 } */
volatile long long samples[] = {0, 1, -1, 2, 127, -128, 0x7fffffff, -0x80000000LL, 1LL << 32, __LONG_LONG_MAX__, -__LONG_LONG_MAX__ - 1};
enum { COUNT = sizeof samples / sizeof *samples };

#define ONE(name, op, A, B, R) { \
    A a = samples[i]; B b = samples[j]; R r; __int128 exact = (unsigned __int128)a op b; \
    if (__builtin_##name##_overflow(a, b, &r) != (exact != (R)exact) || r != (R)exact) return 1; }
#define OPERATIONS(A, B, R) ONE(add, +, A, B, R) ONE(sub, -, A, B, R) ONE(mul, *, A, B, R)
#define RESULTS(A, B) OPERATIONS(A, B, signed char) OPERATIONS(A, B, unsigned) OPERATIONS(A, B, long long) \
  OPERATIONS(A, B, unsigned long long)
#define SECONDS(A) RESULTS(A, int) RESULTS(A, long long) RESULTS(A, unsigned long long)

int main(void) {
  for (int i = 0; i < COUNT; i++)
    for (int j = 0; j < COUNT; j++) {
      SECONDS(unsigned) SECONDS(long long)
    }
  return 0;
}
