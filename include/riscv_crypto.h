/* The intrinsics of the RISC-V C API for Zknd, Zkne, Zknh, Zksed and Zksh.
   They are macros, so that the compiler checks an immediate where it is written.  */

#ifndef __RISCV_CRYPTO_H
#define __RISCV_CRYPTO_H

#include <stdint.h>

#ifdef __riscv_zknd
#if __riscv_xlen == 64
#define __riscv_aes64ds(a, b) __builtin_riscv_aes64ds (a, b)
#define __riscv_aes64dsm(a, b) __builtin_riscv_aes64dsm (a, b)
#define __riscv_aes64im(x) __builtin_riscv_aes64im (x)
#else
#define __riscv_aes32dsi(a, b, byte) __builtin_riscv_aes32dsi (a, b, byte)
#define __riscv_aes32dsmi(a, b, byte) __builtin_riscv_aes32dsmi (a, b, byte)
#endif
#endif

#ifdef __riscv_zkne
#if __riscv_xlen == 64
#define __riscv_aes64es(a, b) __builtin_riscv_aes64es (a, b)
#define __riscv_aes64esm(a, b) __builtin_riscv_aes64esm (a, b)
#else
#define __riscv_aes32esi(a, b, byte) __builtin_riscv_aes32esi (a, b, byte)
#define __riscv_aes32esmi(a, b, byte) __builtin_riscv_aes32esmi (a, b, byte)
#endif
#endif

#if (defined __riscv_zknd || defined __riscv_zkne) && __riscv_xlen == 64
#define __riscv_aes64ks1i(x, round) __builtin_riscv_aes64ks1i (x, round)
#define __riscv_aes64ks2(a, b) __builtin_riscv_aes64ks2 (a, b)
#endif

#ifdef __riscv_zknh
#define __riscv_sha256sig0(x) __builtin_riscv_sha256sig0 (x)
#define __riscv_sha256sig1(x) __builtin_riscv_sha256sig1 (x)
#define __riscv_sha256sum0(x) __builtin_riscv_sha256sum0 (x)
#define __riscv_sha256sum1(x) __builtin_riscv_sha256sum1 (x)
#if __riscv_xlen == 64
#define __riscv_sha512sig0(x) __builtin_riscv_sha512sig0 (x)
#define __riscv_sha512sig1(x) __builtin_riscv_sha512sig1 (x)
#define __riscv_sha512sum0(x) __builtin_riscv_sha512sum0 (x)
#define __riscv_sha512sum1(x) __builtin_riscv_sha512sum1 (x)
#else
#define __riscv_sha512sig0h(a, b) __builtin_riscv_sha512sig0h (a, b)
#define __riscv_sha512sig0l(a, b) __builtin_riscv_sha512sig0l (a, b)
#define __riscv_sha512sig1h(a, b) __builtin_riscv_sha512sig1h (a, b)
#define __riscv_sha512sig1l(a, b) __builtin_riscv_sha512sig1l (a, b)
#define __riscv_sha512sum0r(a, b) __builtin_riscv_sha512sum0r (a, b)
#define __riscv_sha512sum1r(a, b) __builtin_riscv_sha512sum1r (a, b)
#endif
#endif

#ifdef __riscv_zksed
#define __riscv_sm4ed(a, b, byte) __builtin_riscv_sm4ed (a, b, byte)
#define __riscv_sm4ks(a, b, byte) __builtin_riscv_sm4ks (a, b, byte)
#endif

#ifdef __riscv_zksh
#define __riscv_sm3p0(x) __builtin_riscv_sm3p0 (x)
#define __riscv_sm3p1(x) __builtin_riscv_sm3p1 (x)
#endif

#endif
