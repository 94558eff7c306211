/* libgcc's routines for integers. */
#include <stdint.h>

static inline uint64_t divide(uint64_t dividend, uint64_t divisor, uint64_t *remainder) {
  if ((dividend | divisor) >> 32 == 0) {
    *remainder = (uint32_t)dividend % (uint32_t)divisor;
    return (uint32_t)dividend / (uint32_t)divisor;
  }
  uint64_t quotient = 0;
  for (int shift = __builtin_clzll(divisor | 1) - __builtin_clzll(dividend | 1); shift >= 0; shift--) {
    quotient <<= 1;
    if (dividend >> shift >= divisor) {
      dividend -= divisor << shift;
      quotient |= 1;
    }
  }
  *remainder = dividend;
  return quotient;
}

static inline uint64_t negated_if(int condition, uint64_t value) { return condition ? -value : value; }

uint64_t __udivdi3(uint64_t a, uint64_t b) { return divide(a, b, &(uint64_t){0}); }

uint64_t __umoddi3(uint64_t a, uint64_t b) {
  uint64_t remainder;
  divide(a, b, &remainder);
  return remainder;
}

int64_t __divdi3(int64_t a, int64_t b) { return negated_if((a ^ b) < 0, __udivdi3(negated_if(a < 0, a), negated_if(b < 0, b))); }
int64_t __moddi3(int64_t a, int64_t b) { return negated_if(a < 0, __umoddi3(negated_if(a < 0, a), negated_if(b < 0, b))); }

int __popcountsi2(uint32_t value) {
  int count = 0;
  for (; value != 0; value >>= 1)
    count += value & 1;
  return count;
}

int __paritysi2(uint32_t value) { return __popcountsi2(value) & 1; }

uint32_t __bswapsi2(uint32_t value) { return value << 24 | (value & 0xff00) << 8 | (value >> 8 & 0xff00) | value >> 24; }

/* The board has no caches. */
void __clear_cache(void *start, void *end) { __builtin_tricore_isync(); }
