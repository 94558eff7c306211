/* rgcc's own headers, with no C library behind them. */
/* { dg-options "-std=c23 -ffreestanding -pedantic-errors" } */
#include <float.h>
#include <iso646.h>
#include <limits.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdckdint.h>
#include <stddef.h>
#include <stdint.h>
#include <stdnoreturn.h>

#define HAS_TYPE(value, type) _Generic(value, type: 1, default: 0)

static_assert(UINT_MAX == (unsigned)-1 and ULLONG_MAX == (unsigned long long)-1 and INT_MIN < -INT_MAX);
static_assert(HAS_TYPE(USHRT_MAX, int) and HAS_TYPE(ULONG_MAX, unsigned long) and HAS_TYPE(SIZE_MAX, size_t));
static_assert(HAS_TYPE(INT64_C(1), int64_t) and HAS_TYPE(UINT32_MAX, uint32_t) and HAS_TYPE(UINT8_C(1), int));
static_assert(sizeof(intptr_t) == sizeof(void *) and INT_FAST16_WIDTH == sizeof(int_fast16_t) * CHAR_BIT);
static_assert(alignof(max_align_t) >= alignof(long double) and sizeof(atomic_flag) == 1);
static_assert(FLT_MIN_10_EXP == -37 and DBL_MIN_EXP == -1021 and HAS_TYPE(DBL_MAX, double));
