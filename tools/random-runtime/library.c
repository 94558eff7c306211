/* What a random program needs of the C library and of libgcc, on any machine. Debian has neither for RV32. */
#include <stddef.h>
#include <stdint-gcc.h>

void *memmove(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++) {
    size_t at = to < from ? i : size - 1 - i;
    ((char *)to)[at] = ((const char *)from)[at];
  }
  return to;
}

void *memcpy(void *to, const void *from, size_t size) { return memmove(to, from, size); }

void *memset(void *to, int byte, size_t size) {
  while (size--)
    ((char *)to)[size] = byte;
  return to;
}

#define BIT_OPERATIONS(mode, type)                                                                                  \
  int __popcount##mode##2(type x) { return x ? (x & 1) + __popcount##mode##2(x >> 1) : 0; }                         \
  int __parity##mode##2(type x) { return __popcount##mode##2(x) & 1; }                                              \
  int __clz##mode##2(type x) { return x ? __clz##mode##2(x >> 1) - 1 : 8 * (int)sizeof x; }                         \
  int __ctz##mode##2(type x) { return __popcount##mode##2(~x & (x - 1)); }                                          \
  int __ffs##mode##2(type x) { return x ? __ctz##mode##2(x) + 1 : 0; }                                              \
  int __clrsb##mode##2(type x) { return __clz##mode##2(x > ~x ? ~x : x) - 1; }                                      \
  type __bswap##mode##2(type x) {                                                                                   \
    type swapped = 0;                                                                                               \
    for (size_t byte = 0; byte < sizeof x; byte++, x >>= 8)                                                         \
      swapped = swapped << 8 | (x & 255);                                                                           \
    return swapped;                                                                                                 \
  }
BIT_OPERATIONS(si, uint32_t)
BIT_OPERATIONS(di, uint64_t)
int ffs(int x) { return __ffssi2(x); }

#if __SIZEOF_LONG__ == 4
typedef uint64_t upair;
typedef int64_t spair;
#define ON_PAIRS(operation, operands) __##operation##di##operands
#else
typedef unsigned __int128 upair;
typedef __int128 spair;
#define ON_PAIRS(operation, operands) __##operation##ti##operands
#endif

static upair quotient_of(upair dividend, upair divisor) {
  upair quotient = 0;
  for (int bit = 8 * sizeof(upair) - 1; bit >= 0; bit--)
    if (dividend >> bit >= divisor) {
      dividend -= divisor << bit;
      quotient |= (upair)1 << bit;
    }
  return quotient;
}

static upair magnitude(spair value) { return value < 0 ? -(upair)value : (upair)value; }

static spair signed_quotient_of(spair dividend, spair divisor) {
  upair quotient = quotient_of(magnitude(dividend), magnitude(divisor));
  return (dividend < 0) != (divisor < 0) ? -quotient : quotient;
}

upair ON_PAIRS(udiv, 3)(upair a, upair b) { return quotient_of(a, b); }
spair ON_PAIRS(div, 3)(spair a, spair b) { return signed_quotient_of(a, b); }
upair ON_PAIRS(umod, 3)(upair a, upair b) { return a - quotient_of(a, b) * b; }
spair ON_PAIRS(mod, 3)(spair a, spair b) { return a - signed_quotient_of(a, b) * b; }
int ON_PAIRS(ucmp, 2)(upair a, upair b) { return (a >= b) + (a > b); }
upair ON_PAIRS(ashl, 3)(upair value, int count) { return value << count; }
upair ON_PAIRS(lshr, 3)(upair value, int count) { return value >> count; }
spair ON_PAIRS(ashr, 3)(spair value, int count) { return value >> count; }
