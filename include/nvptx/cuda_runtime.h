/* CUDA's device code, as far as it is C.  Every .cu file starts with this header.  What C++ would overload is a macro.  */

#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define __CUDACC__ 1

/* All code is device code, and a variable is in global memory unless it says otherwise.  The host finds kernels and
   constants by name, so they are kept even if nothing here uses or writes them.  */
#define __device__
#define __host__
#define __global__ __attribute__ ((__kernel__, __used__))
#define __shared__ __attribute__ ((__shared__))
#define __constant__ __attribute__ ((__constant__, __used__))
#define __launch_bounds__(...) __attribute__ ((__launch_bounds__ (__VA_ARGS__)))
#define __forceinline__ __inline__ __attribute__ ((__always_inline__))
#define __noinline__ __attribute__ ((noinline))
#define __align__(bytes) __attribute__ ((__aligned__ (bytes)))

#define __RGCC_INLINE static __inline__ __attribute__ ((__always_inline__))

/* Vectors.  */

#define __RGCC_VECTORS(name, type) \
  typedef struct __align__ (2 * sizeof (type)) name##2 { type x, y; } name##2; \
  typedef struct name##3 { type x, y, z; } name##3; \
  typedef struct __align__ (sizeof (type) < 4 ? 4 * sizeof (type) : 16) name##4 { type x, y, z, w; } name##4; \
  __RGCC_INLINE name##2 make_##name##2 (type __x, type __y) { return (name##2) { __x, __y }; } \
  __RGCC_INLINE name##3 make_##name##3 (type __x, type __y, type __z) { return (name##3) { __x, __y, __z }; } \
  __RGCC_INLINE name##4 make_##name##4 (type __x, type __y, type __z, type __w) { return (name##4) { __x, __y, __z, __w }; }

__RGCC_VECTORS (char, signed char)
__RGCC_VECTORS (uchar, unsigned char)
__RGCC_VECTORS (short, short)
__RGCC_VECTORS (ushort, unsigned short)
__RGCC_VECTORS (int, int)
__RGCC_VECTORS (uint, unsigned)
__RGCC_VECTORS (long, long)
__RGCC_VECTORS (ulong, unsigned long)
__RGCC_VECTORS (longlong, long long)
__RGCC_VECTORS (ulonglong, unsigned long long)
__RGCC_VECTORS (float, float)
__RGCC_VECTORS (double, double)
typedef uint3 dim3;

/* Where a thread is.  The masks tell the optimizer how large the hardware lets each number be.  */

#define __RGCC_PLACE(name, x, y, z) \
  ((const uint3) { __nvvm_read_ptx_sreg_##name##_x () & x, __nvvm_read_ptx_sreg_##name##_y () & y, \
                   __nvvm_read_ptx_sreg_##name##_z () & z })
#define threadIdx __RGCC_PLACE (tid, 0x3ff, 0x3ff, 0x3f)
#define blockDim __RGCC_PLACE (ntid, 0x7ff, 0x7ff, 0x7f)
#define blockIdx __RGCC_PLACE (ctaid, 0x7fffffff, 0xffff, 0xffff)
#define gridDim __RGCC_PLACE (nctaid, 0x7fffffff, 0xffff, 0xffff)
enum { warpSize = 32 };

int __nvvm_reflect (const char *);

#define clock() __nvvm_read_ptx_sreg_clock ()
#define clock64() __nvvm_read_ptx_sreg_clock64 ()
#define __trap() __builtin_trap ()

/* Barriers and votes.  __syncthreads is built in.  */

#define __RGCC_FIRST(first, ...) (first)
#define __syncwarp(...) __nvvm_bar_warp_sync (__RGCC_FIRST (__VA_ARGS__ __VA_OPT__ (,) ~0u))
#define __syncthreads_count(holds) __nvvm_bar0_popc (holds)
#define __syncthreads_or(holds) (__nvvm_bar0_popc (holds) != 0)
#define __syncthreads_and(holds) (__nvvm_bar0_popc (!(holds)) == 0)
#define __threadfence_block() __nvvm_membar_cta ()
#define __threadfence() __nvvm_membar_gl ()
#define __threadfence_system() __nvvm_membar_sys ()
#define __activemask() __nvvm_activemask ()
#define __ballot_sync(mask, holds) __nvvm_vote_ballot_sync (mask, holds)
#define __any_sync(mask, holds) (__nvvm_vote_ballot_sync (mask, holds) != 0)
#define __all_sync(mask, holds) (__nvvm_vote_ballot_sync (mask, !(holds)) == 0)

/* Shuffles of any arithmetic type, 32 bits at a time.  The width may be left out.  */

#define __RGCC_SHUFFLE(kind, last_lane, mask, value, lane, width, ...) __extension__ ({ \
  union { __typeof__ (+(value)) __whole; int __words[2]; } __shuffled = { (value) }; \
  int __lanes = (mask), __lane = (lane), __segment = (32 - (width)) << 8 | last_lane; \
  __shuffled.__words[0] = __nvvm_shfl_sync_##kind##_i32 (__lanes, __shuffled.__words[0], __lane, __segment); \
  if (sizeof __shuffled.__whole > 4) \
    __shuffled.__words[1] = __nvvm_shfl_sync_##kind##_i32 (__lanes, __shuffled.__words[1], __lane, __segment); \
  __shuffled.__whole; })
#define __shfl_sync(...) __RGCC_SHUFFLE (idx, 31, __VA_ARGS__, 32)
#define __shfl_up_sync(...) __RGCC_SHUFFLE (up, 0, __VA_ARGS__, 32)
#define __shfl_down_sync(...) __RGCC_SHUFFLE (down, 31, __VA_ARGS__, 32)
#define __shfl_xor_sync(...) __RGCC_SHUFFLE (bfly, 31, __VA_ARGS__, 32)

/* Reinterpreting bits.  */

#define __RGCC_BITS(name, to, from) \
  __RGCC_INLINE to name (from __x) { return (union { from __from; to __to; }) { __x }.__to; }
__RGCC_BITS (__float_as_int, int, float)
__RGCC_BITS (__float_as_uint, unsigned, float)
__RGCC_BITS (__int_as_float, float, int)
__RGCC_BITS (__uint_as_float, float, unsigned)
__RGCC_BITS (__double_as_longlong, long long, double)
__RGCC_BITS (__longlong_as_double, double, long long)

/* Atomics.  The 0 says that the address is generic; the compiler replaces it where it knows better.  */

#define __RGCC_UPDATE(name, type) \
  __RGCC_INLINE type __rgcc_##name (volatile void *__address, type __value) \
  { return __builtin_nvptx_atomic_##name (__address, 0, __value); }
#define __RGCC_UPDATES(name) __RGCC_UPDATE (name##32, int) __RGCC_UPDATE (name##64, long long)
__RGCC_UPDATES (add_u) __RGCC_UPDATES (exch_b) __RGCC_UPDATES (and_b) __RGCC_UPDATES (or_b) __RGCC_UPDATES (xor_b)
__RGCC_UPDATES (min_s) __RGCC_UPDATES (min_u) __RGCC_UPDATES (max_s) __RGCC_UPDATES (max_u)
__RGCC_UPDATE (add_f32, float) __RGCC_UPDATE (add_f64, double)

__RGCC_INLINE float
__rgcc_exch_f32 (volatile void *__address, float __value)
{
  return __int_as_float (__rgcc_exch_b32 (__address, __float_as_int (__value)));
}

#define __RGCC_ATOMIC(for_signed, for_unsigned, address, value, ...) \
  ((__typeof__ (+*(address))) _Generic (*(address), __VA_ARGS__ __VA_OPT__ (,) \
    int: __rgcc_##for_signed##32, long: __rgcc_##for_signed##64, long long: __rgcc_##for_signed##64, \
    unsigned: __rgcc_##for_unsigned##32, unsigned long: __rgcc_##for_unsigned##64, \
    unsigned long long: __rgcc_##for_unsigned##64) (address, (__typeof__ (+*(address))) (value)))

#define atomicAdd(address, value) \
  __RGCC_ATOMIC (add_u, add_u, address, value, float: __rgcc_add_f32, double: __rgcc_add_f64)
#define atomicSub(address, value) __RGCC_ATOMIC (add_u, add_u, address, 0ul - (__typeof__ (+*(address))) (value))
#define atomicExch(address, value) __RGCC_ATOMIC (exch_b, exch_b, address, value, float: __rgcc_exch_f32)
#define atomicMin(address, value) __RGCC_ATOMIC (min_s, min_u, address, value)
#define atomicMax(address, value) __RGCC_ATOMIC (max_s, max_u, address, value)
#define atomicAnd(address, value) __RGCC_ATOMIC (and_b, and_b, address, value)
#define atomicOr(address, value) __RGCC_ATOMIC (or_b, or_b, address, value)
#define atomicXor(address, value) __RGCC_ATOMIC (xor_b, xor_b, address, value)

__RGCC_INLINE int
__rgcc_cas32 (volatile void *__address, int __expected, int __value)
{
  return __builtin_nvptx_atomic_cas_b32 (__address, 0, __expected, __value);
}

__RGCC_INLINE long long
__rgcc_cas64 (volatile void *__address, long long __expected, long long __value)
{
  return __builtin_nvptx_atomic_cas_b64 (__address, 0, __expected, __value);
}

#define atomicCAS(address, expected, value) \
  ((__typeof__ (+*(address))) _Generic (*(address), int: __rgcc_cas32, unsigned: __rgcc_cas32, long: __rgcc_cas64, \
    unsigned long: __rgcc_cas64, long long: __rgcc_cas64, unsigned long long: __rgcc_cas64) (address, expected, value))

__RGCC_INLINE unsigned
atomicInc (unsigned *__address, unsigned __limit)
{
  return __builtin_nvptx_atomic_inc_u32 (__address, 0, __limit);
}

__RGCC_INLINE unsigned
atomicDec (unsigned *__address, unsigned __limit)
{
  return __builtin_nvptx_atomic_dec_u32 (__address, 0, __limit);
}

/* A load through the read-only cache.  A vector is loaded as usual.  */

#define __ldg(address) __extension__ ({ \
  __auto_type __place = (address); \
  __typeof__ ((void) 0, *__place) __loaded; \
  const void *__global = __builtin_nvptx_cvta_to_global (__place); \
  if (sizeof __loaded != _Alignof (__typeof__ (__loaded)) || sizeof __loaded > 8) \
    __loaded = *__place; \
  else \
    __builtin_memcpy (&__loaded, &(long) { sizeof __loaded == 1 ? __builtin_nvptx_ldg_u8 (__global) \
                                           : sizeof __loaded == 2 ? __builtin_nvptx_ldg_u16 (__global) \
                                           : sizeof __loaded == 4 ? __builtin_nvptx_ldg_u32 (__global) \
                                           : __builtin_nvptx_ldg_u64 (__global) }, sizeof __loaded); \
  __loaded; })

/* Integers.  */

#define __RGCC_EXTREMES(name, type) \
  __RGCC_INLINE type __rgcc_min_##name (type __a, type __b) { return __a < __b ? __a : __b; } \
  __RGCC_INLINE type __rgcc_max_##name (type __a, type __b) { return __a > __b ? __a : __b; }
__RGCC_INLINE float __rgcc_min_float (float __a, float __b) { return fminf (__a, __b); }
__RGCC_INLINE float __rgcc_max_float (float __a, float __b) { return fmaxf (__a, __b); }
__RGCC_INLINE double __rgcc_min_double (double __a, double __b) { return fmin (__a, __b); }
__RGCC_INLINE double __rgcc_max_double (double __a, double __b) { return fmax (__a, __b); }
__RGCC_EXTREMES (int, int)
__RGCC_EXTREMES (unsigned, unsigned)
__RGCC_EXTREMES (long, long)
__RGCC_EXTREMES (unsigned_long, unsigned long)
#define __RGCC_EXTREME(which, a, b) _Generic ((a) + (b), \
  int: __rgcc_##which##_int, unsigned: __rgcc_##which##_unsigned, long: __rgcc_##which##_long, \
  long long: __rgcc_##which##_long, unsigned long: __rgcc_##which##_unsigned_long, \
  unsigned long long: __rgcc_##which##_unsigned_long, float: __rgcc_##which##_float, double: __rgcc_##which##_double) (a, b)
#define min(a, b) __RGCC_EXTREME (min, a, b)
#define max(a, b) __RGCC_EXTREME (max, a, b)

/* As in C++, abs keeps the type of its argument.  */
#define abs(x) _Generic (+(x), float: __builtin_fabsf (x), double: __builtin_fabs (x), long: labs (x), long long: llabs (x), \
  default: abs (x))

#define __clz(x) __builtin_nvptx_clz32 (x)
#define __clzll(x) __builtin_nvptx_clz64 (x)
#define __popc(x) __builtin_popcount (x)
#define __popcll(x) __builtin_popcountll (x)
#define __ffs(x) __builtin_ffs (x)
#define __ffsll(x) __builtin_ffsll (x)
#define __brev(x) __builtin_nvptx_brev32 (x)
#define __brevll(x) __builtin_nvptx_brev64 (x)
#define __mulhi(a, b) __builtin_nvptx_mulhi_s32 (a, b)
#define __umulhi(a, b) __builtin_nvptx_mulhi_u32 (a, b)
#define __mul64hi(a, b) __builtin_nvptx_mulhi_s64 (a, b)
#define __umul64hi(a, b) __builtin_nvptx_mulhi_u64 (a, b)
#define __byte_perm(a, b, selector) __builtin_nvptx_prmt (a, b, (selector) & 0x7777)

/* As in C++, these compute in the type of their arguments.  */

#undef fabs
#define fabs(x) _Generic ((x), float: __builtin_fabsf (x), default: __builtin_fabs (x))
#undef sqrt
#define sqrt(x) _Generic ((x), float: __builtin_sqrtf (x), default: __builtin_sqrt (x))
#undef floor
#define floor(x) _Generic ((x), float: __builtin_floorf (x), default: __builtin_floor (x))
#undef ceil
#define ceil(x) _Generic ((x), float: __builtin_ceilf (x), default: __builtin_ceil (x))
#undef fmin
#define fmin(x, y) _Generic ((x) + (y), float: __builtin_fminf (x, y), default: __builtin_fmin (x, y))
#undef fmax
#define fmax(x, y) _Generic ((x) + (y), float: __builtin_fmaxf (x, y), default: __builtin_fmax (x, y))
#define exp(x) _Generic ((x), float: expf, default: exp) (x)
#define log(x) _Generic ((x), float: logf, default: log) (x)
#define sin(x) _Generic ((x), float: sinf, default: sin) (x)
#define cos(x) _Generic ((x), float: cosf, default: cos) (x)
#define rsqrt(x) _Generic ((x), float: rsqrtf, default: rsqrt) (x)

/* Fast approximations.  */

#define __sinf(x) __nvvm_sin_approx_f (x)
#define __cosf(x) __nvvm_cos_approx_f (x)
#define __expf(x) __nvvm_ex2_approx_f ((float) (x) * (float) M_LOG2E)
#define __log2f(x) __nvvm_lg2_approx_f (x)
#define __logf(x) (__nvvm_lg2_approx_f (x) * (float) M_LN2)
#define __powf(x, y) __nvvm_ex2_approx_f (__nvvm_lg2_approx_f (x) * (float) (y))
#define __fdividef(x, y) __nvvm_div_approx_f (x, y)
#define __saturatef(x) fminf (fmaxf (x, 0), 1)

#endif
