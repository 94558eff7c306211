/* The routines of libgcc that compiled code calls. */

static uint64_t divide(uint64_t dividend, uint64_t divisor, uint64_t *remainder) {
  if ((dividend | divisor) >> 32 == 0 || divisor == 0) {
    *remainder = (uint32_t)dividend % (uint32_t)divisor;
    return (uint32_t)dividend / (uint32_t)divisor;
  }
  uint64_t quotient = 0, bit = 1;
  for (; divisor < dividend && divisor >> 63 == 0; bit <<= 1) divisor <<= 1;
  for (; bit; bit >>= 1, divisor >>= 1)
    if (dividend >= divisor) {
      dividend -= divisor;
      quotient |= bit;
    }
  *remainder = dividend;
  return quotient;
}

static uint64_t magnitude(int64_t x) { return x < 0 ? -(uint64_t)x : (uint64_t)x; }

uint64_t __udivdi3(uint64_t a, uint64_t b) { return divide(a, b, &b); }

uint64_t __umoddi3(uint64_t a, uint64_t b) {
  divide(a, b, &b);
  return b;
}

int64_t __divdi3(int64_t a, int64_t b) {
  uint64_t quotient = __udivdi3(magnitude(a), magnitude(b));
  return (a ^ b) < 0 ? -quotient : quotient;
}

int64_t __moddi3(int64_t a, int64_t b) {
  uint64_t remainder = __umoddi3(magnitude(a), magnitude(b));
  return a < 0 ? -remainder : remainder;
}

double __floatundidf(uint64_t x) { return (uint32_t)(x >> 32) * 0x1p32 + (uint32_t)x; }
double __floatdidf(int64_t x) { return (int32_t)(x >> 32) * 0x1p32 + (uint32_t)x; }

/* Bits that a double would round away are gathered in one, so that the value is rounded only once. */
float __floatundisf(uint64_t x) { return __floatundidf(x >> 53 && x & 0x7ff ? (x | 0x800) & ~0x7ffULL : x); }
float __floatdisf(int64_t x) { return x < 0 ? -__floatundisf(magnitude(x)) : __floatundisf(x); }

uint64_t __fixunsdfdi(double x) {
  uint32_t high = x * 0x1p-32;
  return (uint64_t)high << 32 | (uint32_t)(x - high * 0x1p32);
}

int64_t __fixdfdi(double x) { return x < 0 ? -__fixunsdfdi(-x) : __fixunsdfdi(x); }
uint64_t __fixunssfdi(float x) { return __fixunsdfdi(x); }
int64_t __fixsfdi(float x) { return __fixdfdi(x); }

int __popcountsi2(uint32_t x) {
  int count = 0;
  for (; x; x >>= 1) count += x & 1;
  return count;
}

int __paritysi2(uint32_t x) { return __popcountsi2(x) & 1; }
