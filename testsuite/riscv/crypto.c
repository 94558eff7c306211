/* Each builtin of the scalar cryptography extensions gives what its instruction gives, extended as its type says.  */
/* { dg-do run } */
/* { dg-options "-O2" } */
/* { dg-levels -march=rv64gc_zk_zks_zbc_zbb_xtheadbb "--target=riscv32-linux-gnu -nostdlib -march=rv32gc_zk_zks_zbc_zbb_xtheadbb" } */
#include "machines/support/check.h"

#define ASM(text) ({ long result; __asm__ volatile (text : "=r" (result) : "r" (a), "r" (b)); result; })
#define BINARY(name) CHECK (__builtin_riscv_##name (a, b) == ASM (#name " %0,%1,%2"));
#define UNARY(name) CHECK (__builtin_riscv_##name (a) == ASM (#name " %0,%1"));
#define WORD(name) \
  CHECK ((int) __builtin_riscv_##name (a) == ASM (#name " %0,%1")); \
  CHECK (HIDE (__builtin_riscv_##name (HIDE (a))) == (unsigned) ASM (#name " %0,%1"));
#define ROUND(name) \
  CHECK ((int) __builtin_riscv_##name (a, b, 3) == ASM (#name " %0,%1,%2,3")); \
  CHECK (HIDE (__builtin_riscv_##name (a, b, 0)) == (unsigned) ASM (#name " %0,%1,%2,0"));

OPAQUE void compare (unsigned long a, unsigned long b)
{
  BINARY (clmul) BINARY (clmulh) BINARY (clmulr) BINARY (pack) BINARY (packh) BINARY (xperm4) BINARY (xperm8) UNARY (brev8)
  WORD (sha256sig0) WORD (sha256sig1) WORD (sha256sum0) WORD (sha256sum1) WORD (sm3p0) WORD (sm3p1) ROUND (sm4ed) ROUND (sm4ks)
#if __riscv_xlen == 64
  BINARY (packw) BINARY (aes64ds) BINARY (aes64dsm) BINARY (aes64es) BINARY (aes64esm) BINARY (aes64ks2) UNARY (aes64im)
  UNARY (sha512sig0) UNARY (sha512sig1) UNARY (sha512sum0) UNARY (sha512sum1)
  CHECK (__builtin_riscv_aes64ks1i (a, 10) == ASM ("aes64ks1i %0,%1,10"));
#else
  BINARY (sha512sig0h) BINARY (sha512sig0l) BINARY (sha512sig1h) BINARY (sha512sig1l) BINARY (sha512sum0r) BINARY (sha512sum1r)
  UNARY (zip) UNARY (unzip) ROUND (aes32dsi) ROUND (aes32dsmi) ROUND (aes32esi) ROUND (aes32esmi)
#endif
}

int main (void)
{
  for (unsigned long x = 1, i = 0; i < 20; i++, x = x * 2654435761u + 1)
    compare (x, x * x >> 3);
  CHECK (__builtin_riscv_clmul (HIDE (7), 5) == 27 && __builtin_riscv_brev8 (HIDE (0x0102)) == 0x8040);
  CHECK (__builtin_riscv_orc_b (HIDE (0x100)) == 0xff00 && ~__builtin_riscv_th_tstnbz (HIDE (0x100)) == 0xff00);
  return 0;
}
