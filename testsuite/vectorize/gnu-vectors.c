/* Operators on vector types give the same as on each lane, whether they have patterns or not.  */
/* { dg-do run } */
/* { dg-levels "-O0 -march=rv64gcv" "-O2 -march=rv64gcv" "-O2 -march=rv64gc_zve32f" "-O2 -march=rv64gcp -fmd-emulate" } */

#define EACH(result, lane) \
  for (int i = 0; i < count; i++) \
    if ((result)[i] != (__typeof__((result)[0]))(lane)) return __LINE__;

#define COMMON(name, type, lanes) \
  typedef type name __attribute__((vector_size(lanes * sizeof(type)))); \
  typedef name unaligned_##name __attribute__((aligned(1))); \
  __attribute__((noipa)) int test_##name(name a, name b, int count, char *bytes) { \
    EACH(a + b, a[i] + b[i]) EACH(a - 3, a[i] - 3) EACH(a * b, a[i] * b[i]) EACH(a / b, a[i] / b[i]) EACH(-a, -a[i]) \
    EACH(a < b, -(a[i] < b[i])) EACH(a >= b, -(a[i] >= b[i])) EACH(a == b, -(a[i] == b[i])) \
    EACH(a + (type)count, a[i] + (type)count) \
    typedef float reals __attribute__((vector_size(lanes * sizeof(float)))); \
    EACH(__builtin_convertvector(a, reals), a[i]) \
    name sum = {1, 2}; \
    for (int i = 0; i < count; i++) sum += b; \
    sum[1] = 7; \
    EACH(sum, i == 1 ? 7 : (i == 0) + count * b[i]) \
    *(unaligned_##name *)bytes = a + b; \
    asm volatile("" ::: "memory"); \
    EACH(*(unaligned_##name *)bytes - b, a[i])

#define INTEGERS(name, type, lanes) \
  COMMON(name, type, lanes) \
    EACH(a >> (count & 3), a[i] >> (count & 3)) EACH(b << 2, b[i] << 2) EACH(a >> (b & 3), a[i] >> (b[i] & 3)) \
    EACH(~a ^ (a & b), ~a[i] ^ (a[i] & b[i])) \
    return 0; \
  }
#define FLOATS(name, type, lanes) COMMON(name, type, lanes) return 0; }

INTEGERS(i8x8, signed char, 8)
INTEGERS(u16x4, unsigned short, 4)
INTEGERS(u8x16, unsigned char, 16)
INTEGERS(i32x4, int, 4)
INTEGERS(i64x2, long, 2)
INTEGERS(i16x32, short, 32)
FLOATS(f32x4, float, 4)
FLOATS(f64x8, double, 8)

#define RUN(name, lanes) { \
    name a, b; \
    for (int i = 0; i < lanes; i++) a[i] = i * 5 - 4, b[i] = i % 3 + 1; \
    if (test_##name(a, b, lanes, bytes + 1)) return __LINE__; \
  }

int main(void) {
  _Alignas(8) char bytes[65];
  RUN(i8x8, 8)
  RUN(u16x4, 4)
  RUN(u8x16, 16)
  RUN(i32x4, 4)
  RUN(i64x2, 2)
  RUN(i16x32, 32)
  RUN(f32x4, 4)
  RUN(f64x8, 8)
  return 0;
}
