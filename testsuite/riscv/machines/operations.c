/* Each expression that an extension has an instruction for equals its unoptimized form for the base ISA.  */
#include "support/check.h"

typedef unsigned long ulong;
#define XLEN __riscv_xlen
#define ROTATE(x, n, bits) ((x) >> ((n) & (bits - 1)) | (x) << (-(n) & (bits - 1)))
#define TOP (1ul << (XLEN - 2))

#if XLEN == 64
#define BASE "arch=rv64id"
typedef __int128 wide;
typedef unsigned __int128 uwide;
#else
#define BASE "arch=rv32imd"
typedef long long wide;
typedef unsigned long long uwide;
#endif

/* Over the words a, b and c, and their low halves x, y and z.  */
#define EXPRESSIONS(X) \
  X (xnor, ~(a ^ b)) X (rotate, ROTATE (a, b, XLEN)) X (rotate_word, (int) ROTATE (x, y, 32)) \
  X (rotate_unmasked, ({ ulong n = b % 30 + 1; a >> n | a << (XLEN - n); })) \
  X (rotate_word_unmasked, ({ unsigned n = y % 30 + 1; (int) (x << n | x >> (32 - n)); })) \
  X (rotate_stored, ({ volatile unsigned word = ROTATE (x, y, 32); word; })) \
  X (bit, 1ul << (b & (XLEN - 1))) X (set, a | 1ul << (b & (XLEN - 1))) X (flip, a ^ 1ul << (y & (XLEN - 1))) \
  X (set_two, a | TOP | 0x10000) X (flip_two, a ^ TOP ^ 0x7ff) X (clear_two, a & ~TOP & ~0x10000ul) X (clear_many, a & ~TOP & ~0x5ul) \
  X (test, a >> b % 31 & 1) X (test_word, (int) x >> y % 31 & 1) X (test_top, a >> (XLEN - 2) & 1) \
  X (test_in_word, ({ volatile unsigned word = x; word >> 20 & 1; }) + c) X (mask_if_clear, a & 0x1000 ? 0 : -1ul) \
  X (two_bits, ({ volatile ulong seen = 0; if ((a & (TOP | 1)) == TOP) seen = 1; if ((b & (TOP | 2)) != 2) seen += 2; seen; })) \
  X (if_negative, (long) a < 0 ? b : 0) X (unless_negative, (int) x >= 0 ? (int) y : 0) \
  X (shift_if, c & 1 ? (long) a >> b % 31 : (long) a) X (rotate_unless, c & 1 ? a : ROTATE (a, b % 31, XLEN)) \
  X (reverse_word, (int) __builtin_bswap32 (x)) \
  X (pack_bytes, (a & 0xff) | (b & 0xff) << 8) X (pack_halves, (a & -1ul >> XLEN / 2) | b << XLEN / 2) \
  X (pack_shifted, (a & 0xff) | (b << 8 & 0xff00)) X (one_bit, 1ul << b % 31) X (widened, (ulong) x << 5) \
  X (subtract_product, (int) (z - x * y)) X (add_halves, (int) (z + (short) x * (short) y)) \
  X (high, (long) a * (wide) (long) b >> XLEN) X (high_unsigned, a * (uwide) b >> XLEN) \
  X (quotient, (long) a / (long) (b >> 1 | 1)) X (remainder_word, (int) (x % (y | 1)))

#define PARAMETERS ulong a, ulong b, ulong c, unsigned x, unsigned y, unsigned z
#define DEFINE(name, ...) \
  OPAQUE long name (PARAMETERS) { return __VA_ARGS__; } \
  OPAQUE __attribute__ ((optimize ("O0"), target (BASE))) long plain_##name (PARAMETERS) { return __VA_ARGS__; }
EXPRESSIONS (DEFINE)

#define PAIR(name, ...) { name, plain_##name },
long (*const pairs[][2]) (PARAMETERS) = { EXPRESSIONS (PAIR) };

int main (void)
{
  static const ulong values[] = { 0, 1, 31, 32, 2046, 2047, -1, 0x7fffffff, 0x80000000, TOP, (ulong) 0x9e3779b97f4a7c15 };
  for (int i = 0; i < COUNT (pairs); i++)
    for (int j = 0; j < COUNT (values) * COUNT (values); j++)
      {
        ulong a = values[j % COUNT (values)], b = values[j / COUNT (values)], c = values[j * 7 / 5 % COUNT (values)];
        CHECK (pairs[i][0] (a, b, c, a, b, c) == pairs[i][1] (a, b, c, a, b, c));
      }
  return 0;
}
