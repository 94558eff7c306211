/* Unrolling gives `inner` two lifetimes, and the second reuses an address that was computed in the first. */
/* { dg-do run } */
/* { dg-options "-O3" } */

__attribute__((noinline, const)) char *aligned(char *start) { return start + (-(__UINTPTR_TYPE__)start & 7); }

__attribute__((noipa)) void fill(char *to, int byte) {
  for (int i = 0; i < 40; i++) to[i] = byte;
}

__attribute__((always_inline)) static inline char *checked(char *start, unsigned long offset) {
  unsigned long sum;
  if (__builtin_add_overflow((unsigned long)start, offset, &sum)) __builtin_trap();
  return (char *)sum;
}

#define TWICE(name, address)                               \
  __attribute__((noipa)) int name(unsigned long offset) {  \
    _Pragma("GCC unroll 2") for (int i = 0; i < 2; i++) {  \
      char outer[64];                                      \
      if (i) fill(outer, 1);                               \
      {                                                    \
        char inner[64];                                    \
        fill(address, 2);                                  \
      }                                                    \
      if (i && outer[20] != 1) return 1;                   \
    }                                                      \
    return 0;                                              \
  }

TWICE(through_call, aligned(inner))
TWICE(through_builtin, checked(inner, offset))

int main(void) { return through_call(0) + 2 * through_builtin(0); }
