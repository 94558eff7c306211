/* libgcc's routines for float and double, rounding to nearest. They raise no exceptions.

   Both formats are taken apart into one kind of Number. QEMU's calls are slow, so all helpers are inlined. */
#include <stdbool.h>
#include <stdint.h>

#define HELPER static inline __attribute__((always_inline))

/* The bit of `fraction` that is worth 2^exponent. One bit above it is room for a carry. */
enum { POINT = 62 };
/* So that magnitudes order by exponent first. */
enum { ZERO = -100000, INFINITE = 100000, NOT_A_NUMBER };

typedef struct {
  bool is_negative;
  int exponent;
  uint64_t fraction;
} Number;

typedef struct {
  int exponent_bits, fraction_bits;
} Format;

static const Format single_format = {8, 23}, double_format = {11, 52};
static const Number invalid = {false, NOT_A_NUMBER, 0};

HELPER uint64_t bit(int number) { return 1ull << number; }

/* The lowest bit of the result shows whether any ones were lost. */
HELPER uint64_t shift_down(uint64_t value, int count) {
  if (count > 63)
    return value != 0;
  return value >> count | ((value & (bit(count) - 1)) != 0);
}

HELPER Number normalized(bool is_negative, int exponent, uint64_t fraction) {
  if (fraction == 0)
    return (Number){is_negative, ZERO, 0};
  int excess = 63 - __builtin_clzll(fraction) - POINT;
  return (Number){is_negative, exponent + excess, excess > 0 ? shift_down(fraction, 1) : fraction << -excess};
}

HELPER Number unpack(Format format, uint64_t bits) {
  int all_ones = (1 << format.exponent_bits) - 1, bias = all_ones / 2;
  int field = bits >> format.fraction_bits & all_ones;
  bool is_negative = bits >> (format.fraction_bits + format.exponent_bits);
  uint64_t fraction = (bits & (bit(format.fraction_bits) - 1)) << (POINT - format.fraction_bits);
  if (field == all_ones)
    return (Number){is_negative, fraction ? NOT_A_NUMBER : INFINITE, fraction};
  if (field == 0)
    return normalized(is_negative, 1 - bias, fraction);
  return (Number){is_negative, field - bias, fraction | bit(POINT)};
}

HELPER uint64_t pack(Format format, Number x) {
  int all_ones = (1 << format.exponent_bits) - 1, field = x.exponent + all_ones / 2, spare = POINT - format.fraction_bits;
  uint64_t sign = (uint64_t)x.is_negative << (format.fraction_bits + format.exponent_bits);
  uint64_t infinity = (uint64_t)all_ones << format.fraction_bits;
  if (x.exponent == NOT_A_NUMBER)
    return sign | infinity | bit(format.fraction_bits - 1) | x.fraction >> spare;
  if (field >= all_ones)
    return sign | infinity;
  if (field < 1) {
    x.fraction = shift_down(x.fraction, 1 - field);
    field = 1;
  }
  uint64_t rounded = (x.fraction + bit(spare - 1) - 1 + (x.fraction >> spare & 1)) >> spare;
  /* The leading one completes the exponent, and so does a carry from rounding. */
  return sign | (((uint64_t)(field - 1) << format.fraction_bits) + rounded);
}

HELPER bool is_nan(Number x) { return x.exponent == NOT_A_NUMBER; }

HELPER bool is_smaller(Number a, Number b) {
  return a.exponent != b.exponent ? a.exponent < b.exponent : a.fraction < b.fraction;
}

HELPER Number add(Number a, Number b) {
  if (is_smaller(a, b)) {
    Number larger = b;
    b = a;
    a = larger;
  }
  bool subtracts = a.is_negative != b.is_negative;
  if (a.exponent >= INFINITE)
    return b.exponent == INFINITE && subtracts && !is_nan(a) ? invalid : a;
  uint64_t aligned = shift_down(b.fraction, a.exponent - b.exponent);
  uint64_t sum = subtracts ? a.fraction - aligned : a.fraction + aligned;
  return normalized(a.is_negative && (sum != 0 || !subtracts), a.exponent, sum);
}

HELPER Number subtract(Number a, Number b) {
  b.is_negative ^= !is_nan(b);
  return add(a, b);
}

HELPER Number multiply(Number a, Number b) {
  bool is_negative = a.is_negative != b.is_negative;
  if (is_nan(a) || is_nan(b))
    return is_nan(a) ? a : b;
  if (a.exponent == INFINITE || b.exponent == INFINITE)
    return a.exponent == ZERO || b.exponent == ZERO ? invalid : (Number){is_negative, INFINITE, 0};
  uint64_t a_low = (uint32_t)a.fraction, a_high = a.fraction >> 32, b_low = (uint32_t)b.fraction, b_high = b.fraction >> 32;
  uint64_t lowest = a_low * b_low, middle = a_low * b_high + a_high * b_low + (lowest >> 32);
  uint64_t high = a_high * b_high + (middle >> 32);
  return normalized(is_negative, a.exponent + b.exponent + 64 - POINT, high | ((uint32_t)(lowest | middle) != 0));
}

HELPER Number divide(Number a, Number b) {
  bool is_negative = a.is_negative != b.is_negative;
  if (is_nan(a) || is_nan(b))
    return is_nan(a) ? a : b;
  if (a.exponent == INFINITE || b.exponent == ZERO)
    return a.exponent == b.exponent ? invalid : (Number){is_negative, INFINITE, 0};
  if (a.exponent == ZERO || b.exponent == INFINITE)
    return (Number){is_negative, ZERO, 0};
  uint64_t quotient = 0, rest = a.fraction;
  for (int i = 0; i <= POINT; i++) {
    bool fits = rest >= b.fraction;
    quotient = quotient << 1 | fits;
    rest = (fits ? rest - b.fraction : rest) << 1;
  }
  return normalized(is_negative, a.exponent - b.exponent, quotient | (rest != 0));
}

HELPER int compare(Number a, Number b, int if_unordered) {
  if (is_nan(a) || is_nan(b))
    return if_unordered;
  if (a.exponent == ZERO && b.exponent == ZERO)
    return 0;
  int order = a.is_negative != b.is_negative ? 1 : is_smaller(b, a) - is_smaller(a, b);
  return a.is_negative ? -order : order;
}

HELPER Number from_unsigned(uint64_t value) { return normalized(false, POINT, value); }
HELPER Number from_signed(int64_t value) { return normalized(value < 0, POINT, value < 0 ? -(uint64_t)value : value); }

/* Saturates, as the FPU does. */
HELPER uint64_t to_integer(Number x, uint64_t most, uint64_t most_negative) {
  uint64_t limit = x.is_negative ? most_negative : most;
  uint64_t magnitude = x.exponent < 0 ? 0 : x.exponent > 63 ? limit : x.fraction << 1 >> (63 - x.exponent);
  magnitude = magnitude < limit ? magnitude : limit;
  return x.is_negative ? -magnitude : magnitude;
}

#define DEFINE_ROUTINES(type, mode, bits_type, format)                                                                 \
  typedef union {                                                                                                      \
    type value;                                                                                                        \
    bits_type bits;                                                                                                    \
  } mode##_cast;                                                                                                       \
  HELPER Number read_##mode(type x) { return unpack(format, (mode##_cast){.value = x}.bits); }                         \
  HELPER type make_##mode(Number x) { return (mode##_cast){.bits = pack(format, x)}.value; }                           \
  type __add##mode##3(type a, type b) { return make_##mode(add(read_##mode(a), read_##mode(b))); }                     \
  type __sub##mode##3(type a, type b) { return make_##mode(subtract(read_##mode(a), read_##mode(b))); }                \
  type __mul##mode##3(type a, type b) { return make_##mode(multiply(read_##mode(a), read_##mode(b))); }                \
  type __div##mode##3(type a, type b) { return make_##mode(divide(read_##mode(a), read_##mode(b))); }                  \
  int __le##mode##2(type a, type b) { return compare(read_##mode(a), read_##mode(b), 1); }                             \
  int __ge##mode##2(type a, type b) { return compare(read_##mode(a), read_##mode(b), -1); }                            \
  int __eq##mode##2(type, type) __attribute__((alias("__le" #mode "2")));                                              \
  int __ne##mode##2(type, type) __attribute__((alias("__le" #mode "2")));                                              \
  int __lt##mode##2(type, type) __attribute__((alias("__le" #mode "2")));                                              \
  int __gt##mode##2(type, type) __attribute__((alias("__ge" #mode "2")));                                              \
  int __unord##mode##2(type a, type b) { return is_nan(read_##mode(a)) || is_nan(read_##mode(b)); }                    \
  type __floatsi##mode(int32_t x) { return make_##mode(from_signed(x)); }                                              \
  type __floatdi##mode(int64_t x) { return make_##mode(from_signed(x)); }                                              \
  type __floatunsi##mode(uint32_t x) { return make_##mode(from_unsigned(x)); }                                         \
  type __floatundi##mode(uint64_t x) { return make_##mode(from_unsigned(x)); }                                         \
  int32_t __fix##mode##si(type x) { return to_integer(read_##mode(x), INT32_MAX, bit(31)); }                           \
  int64_t __fix##mode##di(type x) { return to_integer(read_##mode(x), INT64_MAX, bit(63)); }                           \
  uint32_t __fixuns##mode##si(type x) { return to_integer(read_##mode(x), UINT32_MAX, 0); }                            \
  uint64_t __fixuns##mode##di(type x) { return to_integer(read_##mode(x), UINT64_MAX, 0); }

DEFINE_ROUTINES(float, sf, uint32_t, single_format)
DEFINE_ROUTINES(double, df, uint64_t, double_format)

double __extendsfdf2(float x) { return make_df(read_sf(x)); }
float __truncdfsf2(double x) { return make_sf(read_df(x)); }

/* Complex products and quotients. They do not recover an infinity from a result of two NaNs. */

double _Complex __muldc3(double a, double b, double c, double d) { return __builtin_complex(a * c - b * d, a * d + b * c); }

/* Dividing by the larger part first avoids most overflows. */
double _Complex __divdc3(double a, double b, double c, double d) {
  if (__builtin_fabs(c) < __builtin_fabs(d))
    return __divdc3(b, -a, d, -c);
  double ratio = d / c, scale = c + d * ratio;
  return __builtin_complex((a + b * ratio) / scale, (b - a * ratio) / scale);
}

float _Complex __mulsc3(float a, float b, float c, float d) { return __muldc3(a, b, c, d); }
float _Complex __divsc3(float a, float b, float c, float d) { return __divdc3(a, b, c, d); }
