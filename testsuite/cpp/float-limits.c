/* { dg-do run } */
#include <float.h>

int main(void) {
  volatile long double one = 1;
  return !(FLT_MAX == 0x1.fffffep127f && FLT_MIN == 0x1p-126f && FLT_EPSILON == 0x1p-23f && FLT_TRUE_MIN == 0x1p-149f
           && DBL_MAX == 0x1.fffffffffffffp1023 && DBL_MIN == 0x1p-1022 && DBL_TRUE_MIN == 0x1p-1074
           && one + LDBL_EPSILON > 1 && one + LDBL_EPSILON / 2 == 1 && one * LDBL_TRUE_MIN / 2 == 0);
}
