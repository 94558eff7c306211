/* Vectors, the 64-bit forms, and the functions of the C headers that library.cu and math.c leave out. */

_Static_assert((char)-1 < 0 && sizeof(long) == 8 && sizeof(void *) == 8 && sizeof(long double) == 8, "");
_Static_assert(sizeof(char2) == 2 && sizeof(float3) == 12 && _Alignof(float4) == 16 && sizeof(double4) == 32, "");
_Static_assert(warpSize == 32 && __CUDA_ARCH__ >= 600, "");

__device__ __align__(64) char text[8] = "abcdef";
volatile int one = 1;
unsigned bits = 12;

__device__ __noinline__ double4 spread(char2 c) { return make_double4(c.x, c.y, c.x * c.y, 0.5); }

int main(void) {
  long long start = clock64();
  double4 d = spread(make_char2(-one, 3));
  assert(d.x == -1 && d.y == 3 && d.z == -3 && d.w == 0.5);
  assert(__nvvm_reflect("__CUDA_PREC_DIV") == 1 && __nvvm_reflect("__CUDA_PREC_SQRT") == 1 && __nvvm_reflect("other") == 0);

  assert(atomicAnd(&bits, 6) == 12 && bits == 4);
  assert(__ffsll(one * 1ll << 40) == 41 && __brevll(one) == 1ull << 63 && __popc(-one) == 32);
  assert(__mul64hi(-one, 2) == -1 && __umulhi(-one, 4) == 3);
  assert(__int_as_float(0x3f000000 * one) == 0.5f && __longlong_as_double(__double_as_longlong(one) + (1ll << 52)) == 2);

  assert(ceil(one * 1.25) == 2 && ceilf(one * -1.25f) == -1 && trunc(one * -1.75) == -1 && truncf(one * 1.75f) == 1);
  assert(nearbyint(one * 2.5) == 2 && nearbyintf(one * 3.5f) == 4 && copysign(3, -one) == -3 && copysignf(-3, one) == 3);
  assert(fabs(rsqrt(one * 4.0) - 0.5) < 5e-16 && fabsf(rsqrtf(one * 4) - 0.5f) < 2.5e-7f);
  assert(isnan(sin(one * 0x1p45)) && isnan(cos(one * 0x1p45)) && isnan(tan(one * 0x1p45)) && !isnan(sin(one * 0x1p44)));

  volatile unsigned long address = (unsigned long)text;
  assert(address % 64 == 0);
  memmove(text + one, text, 3 * one);
  assert(strlen(text) == 6 && strcmp(text, "aabcef") == 0 && memcmp(text, "aabd", 4 * one) < 0);
  char *copy = malloc(8);
  assert(copy && strcmp(memcpy(copy, text, 7 * one), "aabcef") == 0);
  free(copy);
  assert(clock64() >= start);
}
