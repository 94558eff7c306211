/* Each expression on variables, which takes the patterns, must equal the same on constants, which the compiler folds. */
/* { dg-levels -O1 "-O2 -mcpu=tc39xx" } */
#include "../support/check.h"

typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;

#define AT(name, expression, type, first, second) \
  { const type a = first, b = second; CHECK(name(a, b) == (u64)(expression)); }

#define TEST(name, type, expression) \
  KEEP u64 name(type a, type b) { return expression; } \
  __attribute__((constructor)) void test_##name(void) { \
    AT(name, expression, type, 7, 7) \
    AT(name, expression, type, (type)-0x12345678fedcba98, 3) \
    AT(name, expression, type, 0x7fffffff, (type)-0x7fffff00) \
    AT(name, expression, type, (type)-9, (type)0x100000021) \
  }

#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))

TEST(constants, u32, (a + 0x12348765) ^ (b + 0xffff) ^ 0x8000 ^ (-256 - b))
TEST(masks, u32, (a & 0xfffff00f) + (a & 0x3ffff) + (b & -300) + (b | 0x7000) + (a | -400) + (b ^ -17))
TEST(inverses, u32, (a & ~b) + (~a | b) * 3 + ~(a & b) * 5 + ~(a ^ b) * 7)
TEST(shifts, int, (a >> (b & 31)) ^ ((u32)a >> (b & 15)) ^ ((u32)a << (b & 7)))
TEST(rotations, u32, (a << (b & 31) | a >> (-b & 31)) + (a >> 5 | a << 27) + (a << 9 | b >> 23))
TEST(fields, u32, ((a & ~0xff0) | (b << 4 & 0xff0)) + ((a & ~31) | (b & 31)) + ((a & 0xfff) | b << 12) + ((a & ~0x1e00) | 0xa00))
TEST(extracts, u32, (a >> 7 & 0x3ff) + ((int)(a << 3) >> 20) + (a | 1u << (b & 31)) + (a & ~(1u << (b & 15))))
TEST(counts, u32, __builtin_clz(a) + __builtin_ctz(b) * 40 + __builtin_clrsb(a) * 99 + __builtin_popcount(a) + __builtin_bswap32(b))
TEST(division, int, a / b * 1000u + a % b + a / 7)
TEST(unsigned_division, u32, a / b * 1000 + a % b + a / 7)
TEST(comparisons, int, (a > 7) + (a <= -9) * 2 + (a > b) * 4 + ((u32)a <= 7) * 8 + ((u32)a > (u32)b) * 16 + (a > 255) * 32)
TEST(accumulated, int, ((a > 6) & (b <= 7)) + ((a == b) | (a < -8)) * 2 + ((a > b) ^ (b != 3)) * 4)
TEST(choices, u32, (a > b ? a : 9) + (a & 1 ? 5 : b) + (a == b ? a : a + b) + (b < 9 ? a - b : a))
TEST(clamps, int, MIN(MAX(a, -128), 127) + MAX(MIN(b, 32767), -32768) + MIN((u32)a, 65535u) + __builtin_abs(b))
TEST(saturated, u32, (a + b < a ? -1u : a + b) ^ (a > b ? a - b : 0))
TEST(wide_sums, u64, (a + b) ^ (a - b) * 3 ^ -a ^ (b + -5) ^ (a + (u32)b) ^ (b + (int)a) * 7)
TEST(wide_logic, u64, (a & b) + (a | b) * 3 + (a ^ b) * 5 + (a << 32 | a >> 32))
TEST(wide_shifts, i64, (a >> (b & 63)) ^ ((u64)a << (b & 63)) ^ ((u64)a >> 13))
TEST(wide_products, u64, a * b + (i64)(int)a * (int)b - (u64)(u32)a * (u32)b)
TEST(wide_division, i64, a / b + a % b + (u64)a / (u64)b)
TEST(wide_constants, u64, a < b ? 0x3ff0000000000000 : a == b ? 0xf00 : (i64)a < 0 ? 0x00ff000000050000 : -2)

int main(void) {
  CHECK(__builtin_tricore_adds(0x7fffff00, 0x1000) == 0x7fffffff && __builtin_tricore_subs(-0x7fffff00, 0x1000) == -0x7fffffff - 1);
  CHECK(__builtin_tricore_muls(0x10000, 0x10000) == 0x7fffffff && __builtin_tricore_abss(-0x7fffffff - 1) == 0x7fffffff);
  CHECK(__builtin_tricore_addsu(-2, 5) == -1u && __builtin_tricore_subsu(2, 5) == 0);
}
