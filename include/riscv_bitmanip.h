/* The intrinsics of the RISC-V C API for Zbb, Zbc, Zbkb, Zbkc and Zbkx.  */

#ifndef __RISCV_BITMANIP_H
#define __RISCV_BITMANIP_H

#include <stdint.h>

#define __RISCV_INTRINSIC static __inline__ __attribute__ ((__always_inline__, __unused__))

#ifdef __riscv_zbb
__RISCV_INTRINSIC unsigned __riscv_clz_32 (uint32_t __x) { return __x ? __builtin_clz (__x) : 32; }
__RISCV_INTRINSIC unsigned __riscv_ctz_32 (uint32_t __x) { return __x ? __builtin_ctz (__x) : 32; }
__RISCV_INTRINSIC unsigned __riscv_cpop_32 (uint32_t __x) { return __builtin_popcount (__x); }
__RISCV_INTRINSIC uint32_t __riscv_orc_b_32 (uint32_t __x) { return __builtin_riscv_orc_b (__x); }
#if __riscv_xlen == 64
__RISCV_INTRINSIC unsigned __riscv_clz_64 (uint64_t __x) { return __x ? __builtin_clzl (__x) : 64; }
__RISCV_INTRINSIC unsigned __riscv_ctz_64 (uint64_t __x) { return __x ? __builtin_ctzl (__x) : 64; }
__RISCV_INTRINSIC unsigned __riscv_cpop_64 (uint64_t __x) { return __builtin_popcountl (__x); }
__RISCV_INTRINSIC uint64_t __riscv_orc_b_64 (uint64_t __x) { return __builtin_riscv_orc_b (__x); }
#endif
#endif

#if defined __riscv_zbb || defined __riscv_zbkb
__RISCV_INTRINSIC uint32_t __riscv_ror_32 (uint32_t __x, uint32_t __n) { return __x >> (__n & 31) | __x << (-__n & 31); }
__RISCV_INTRINSIC uint32_t __riscv_rol_32 (uint32_t __x, uint32_t __n) { return __x << (__n & 31) | __x >> (-__n & 31); }
__RISCV_INTRINSIC uint32_t __riscv_rev8_32 (uint32_t __x) { return __builtin_bswap32 (__x); }
#if __riscv_xlen == 64
__RISCV_INTRINSIC uint64_t __riscv_ror_64 (uint64_t __x, uint32_t __n) { return __x >> (__n & 63) | __x << (-__n & 63); }
__RISCV_INTRINSIC uint64_t __riscv_rol_64 (uint64_t __x, uint32_t __n) { return __x << (__n & 63) | __x >> (-__n & 63); }
__RISCV_INTRINSIC uint64_t __riscv_rev8_64 (uint64_t __x) { return __builtin_bswap64 (__x); }
#endif
#endif

#ifdef __riscv_zbkb
__RISCV_INTRINSIC uint32_t __riscv_brev8_32 (uint32_t __x) { return __builtin_riscv_brev8 (__x); }
#if __riscv_xlen == 64
__RISCV_INTRINSIC uint64_t __riscv_brev8_64 (uint64_t __x) { return __builtin_riscv_brev8 (__x); }
#else
__RISCV_INTRINSIC uint32_t __riscv_zip_32 (uint32_t __x) { return __builtin_riscv_zip (__x); }
__RISCV_INTRINSIC uint32_t __riscv_unzip_32 (uint32_t __x) { return __builtin_riscv_unzip (__x); }
#endif
#endif

#if defined __riscv_zbc || defined __riscv_zbkc
__RISCV_INTRINSIC uint32_t __riscv_clmul_32 (uint32_t __a, uint32_t __b) { return __builtin_riscv_clmul (__a, __b); }
#if __riscv_xlen == 64
__RISCV_INTRINSIC uint64_t __riscv_clmul_64 (uint64_t __a, uint64_t __b) { return __builtin_riscv_clmul (__a, __b); }
__RISCV_INTRINSIC uint64_t __riscv_clmulh_64 (uint64_t __a, uint64_t __b) { return __builtin_riscv_clmulh (__a, __b); }
#else
__RISCV_INTRINSIC uint32_t __riscv_clmulh_32 (uint32_t __a, uint32_t __b) { return __builtin_riscv_clmulh (__a, __b); }
#endif
#endif

#ifdef __riscv_zbc
#if __riscv_xlen == 64
__RISCV_INTRINSIC uint64_t __riscv_clmulr_64 (uint64_t __a, uint64_t __b) { return __builtin_riscv_clmulr (__a, __b); }
#else
__RISCV_INTRINSIC uint32_t __riscv_clmulr_32 (uint32_t __a, uint32_t __b) { return __builtin_riscv_clmulr (__a, __b); }
#endif
#endif

#ifdef __riscv_zbkx
#if __riscv_xlen == 64
__RISCV_INTRINSIC uint64_t __riscv_xperm4_64 (uint64_t __a, uint64_t __b) { return __builtin_riscv_xperm4 (__a, __b); }
__RISCV_INTRINSIC uint64_t __riscv_xperm8_64 (uint64_t __a, uint64_t __b) { return __builtin_riscv_xperm8 (__a, __b); }
#else
__RISCV_INTRINSIC uint32_t __riscv_xperm4_32 (uint32_t __a, uint32_t __b) { return __builtin_riscv_xperm4 (__a, __b); }
__RISCV_INTRINSIC uint32_t __riscv_xperm8_32 (uint32_t __a, uint32_t __b) { return __builtin_riscv_xperm8 (__a, __b); }
#endif
#endif

#undef __RISCV_INTRINSIC

#endif
