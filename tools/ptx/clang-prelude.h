/* As much of CUDA as the kernels need, for Clang without a CUDA toolkit.  */

#define __global__ __attribute__ ((global))
#define __device__ __attribute__ ((device))
#define __shared__ __attribute__ ((shared))
#define __constant__ __attribute__ ((constant))
#define __noinline__ __attribute__ ((noinline))
#include <__clang_cuda_builtin_vars.h>

#define INLINE static __device__ inline __attribute__ ((always_inline))

typedef unsigned long size_t;
struct __attribute__ ((aligned (8))) float2 { float x, y; };
struct __attribute__ ((aligned (16))) float4 { float x, y, z, w; };

extern "C" __device__ int printf (const char *, ...);

INLINE float4 make_float4 (float x, float y, float z, float w) { return { x, y, z, w }; }
INLINE float sqrtf (float x) { return __builtin_sqrtf (x); }
INLINE float fabsf (float x) { return __builtin_fabsf (x); }
INLINE float fmaxf (float x, float y) { return __builtin_fmaxf (x, y); }
INLINE int __popc (unsigned x) { return __builtin_popcount (x); }
INLINE unsigned __ballot_sync (unsigned mask, int holds) { return __nvvm_vote_ballot_sync (mask, holds); }
INLINE float __shfl_down_sync (unsigned mask, float x, int by) { return __nvvm_shfl_sync_down_f32 (mask, x, by, 31); }
INLINE int __shfl_up_sync (unsigned mask, int x, int by) { return __nvvm_shfl_sync_up_i32 (mask, x, by, 0); }
INLINE float atomicAdd (float *place, float x) { return __nvvm_atom_add_gen_f (place, x); }
INLINE unsigned atomicAdd (unsigned *place, unsigned x) { return __atomic_fetch_add (place, x, __ATOMIC_RELAXED); }
INLINE int atomicMax (int *place, int x) { return __atomic_fetch_max (place, x, __ATOMIC_RELAXED); }
