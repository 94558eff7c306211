#include "support/check.h"

OPAQUE int both(int a, int b) { return a / b * 100 + a % b; }
OPAQUE unsigned unsigned_both(unsigned a, unsigned b) { return a % b + a / b; }
/* The second division has another divisor in the same register. */
OPAQUE int changed(int a, int b) { return a % (a / b); }
OPAQUE int products(int a, int b, int c, int d) { return a * b - c * d; }
OPAQUE int dot(const int *a, const int *b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
OPAQUE long long add_product(long long sum, int a, int b) { return sum + (long long)a * b; }
OPAQUE long long take_product(long long sum, int a, int b) { return sum - (long long)a * b; }
OPAQUE unsigned long long add_unsigned(unsigned long long sum, unsigned a, unsigned b) { return (unsigned long long)a * b + sum; }
OPAQUE unsigned long long take_unsigned(unsigned long long sum, unsigned a, unsigned b) { return sum - (unsigned long long)a * b; }
OPAQUE long long mixed(long long sum, int a, unsigned b) { return (long long)a * b - sum; }

OPAQUE unsigned field(unsigned x) { return x >> 5 & 0x3ffff; }
OPAQUE unsigned inserted(unsigned x, unsigned y) { return (x & ~0xff00) | (y & 0xff) << 8; }
OPAQUE unsigned on_top(unsigned x, unsigned y) { return (x & 0xfffff) | y << 20; }
OPAQUE unsigned cleared(unsigned x) { return x & ~0xff0; }
OPAQUE unsigned rotated(unsigned x, int n) { return x << (n & 31) | x >> (-n & 31); }
OPAQUE unsigned swapped(unsigned x) { return __builtin_bswap32(x) ^ __builtin_bswap16(x); }
OPAQUE int chosen(int a, int b, int c) { return a <= 32767 ? b : c; }
OPAQUE int limits(int a, unsigned b) { return (a > 32766) + 2 * (a == -32768) + 4 * (b <= -2u) + 8 * (b > 32767) + 16 * (a < -32768); }

struct __attribute__((packed)) packed {
  char tag;
  unsigned word;
  long long wide;
};
OPAQUE void bump(struct packed *p) { p->wide += p->word++; }

int main(void) {
  CHECK(both(-47, 5) == -902 && unsigned_both(-1, 10) == 429496734 && changed(47, 5) == 2);
  CHECK(products(3, 4, 5, 6) == -18 && dot((int[]){1, 2, 3}, (int[]){4, -5, 6}) == 12);
  CHECK(add_product(1LL << 40, -65536, 65536) == 0xff00000000 && take_product(5, -3, 1 << 30) == 3221225477);
  CHECK(add_unsigned(0xffffffff, -1, -1) == 0xffffffff00000000 && take_unsigned(0, -1, 2) == -0x1fffffffeULL);
  CHECK(mixed(1, -1, -1) == -0x100000000);
  CHECK(field(0xdeadbeef) == 0x16df7 && inserted(0x11223344, 0x1aa) == 0x1122aa44 && on_top(-1, 0x1234) == 0x234fffff);
  CHECK(cleared(-1) == 0xfffff00f && rotated(0x80000001, 4) == 0x18 && swapped(0x11223344) == 0x44336622);
  CHECK(chosen(32767, 1, 2) == 1 && chosen(32768, 1, 2) == 2);
  CHECK(limits(32767, -1) == 9 && limits(-32768, 32767) == 6 && limits(-32769, 32768) == 28);
  static struct packed records[2] = {{1, 0x01020304, 0xffffffff}, {2, 5, 6}};
  bump(records);
  CHECK(records[0].tag == 1 && records[0].word == 0x01020305 && records[0].wide == 0x101020303 && records[1].tag == 2);
}
