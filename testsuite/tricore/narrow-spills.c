/* The allocator's checker accepts a halfword that one path spills as a word and another as a halfword.  */
/* { dg-do compile } */
/* { dg-options "-Os -fchecking" } */

typedef unsigned short u16;
typedef unsigned long u32;
typedef unsigned long long u64;

static u32 trail, cells[16];

static __attribute__((noipa)) u32 note(u32 value) { return value; }
static __attribute__((noinline)) u32 leaf(u32 x, u32 y) { return x * 5 + y; }
static __attribute__((noinline)) u64 many(u32 a, u64 b, float c, unsigned char d, u64 e, short f, u32 g, float h, u64 i,
                                          u32 j, u64 k) {
  return a + b * 3 + (long)c + d * 5 + e * 7 + f + g * 9 + (long)h + (i ^ k * 3) + j;
}

u64 crowded(u64 a, u64 b) {
  int fuel = 3;
  u32 w0 = 9, w1 = b * 2u, w2 = 27, w4 = a * 5u, w5 = b * 6u, w6 = 63, w7, w8 = a * 9u, w9 = b * 10u, w10 = b * 11u;
  u32 w11 = cells[2] * 12u, w13 = a * 14u;
  u64 x0 = b * 3;
  signed char x1 = b * 4;
  u64 x2 = b * 5;
  u16 x3 = b * 6;
  u64 x7 = a * 10;
  u16 x8 = b * 11, x9 = b * 12, x10 = a * 13;
  float r0 = (unsigned char)a;
  w7 = leaf(x8, w9);
  if (!__builtin_expect(!!(x9 & 2), 0))
    w13 += (u64)w1 * w10;
  cells[w5 & 15] = x10;
  x10 = x7 < x3 ? w13 : x10;
  if (!(x1 & 2))
    w2 = leaf(x3, w13);
  for (int i = x0 & 3; i >= 0; i--) {
    for (int j = x9 & 3; j >= 0; j--) {
      x2 = many(w7, w2, r0, x9, w11, w9, w10, r0, x1, w1, w13);
      x10 += (u64)w5 * w6;
    }
    if (x8 & 2)
      x8 += (u64)w0 * w4;
    w11 = w4 / (w5 | 1);
  }
again:
  if (fuel-- < 0)
    goto out;
  if (!(x9 & 1) && !(x9 & 2)) {
    w10 ^= note(x3);
    w4 = w11;
  }
  x3 = w9 + 4096u;
  if ((x10 & 8) && w2 % 4 == 1)
    goto again;
  w4 = leaf(w8, w9);
out:
  return ((u64)trail * 31 + w4) * 31 + x2;
}
