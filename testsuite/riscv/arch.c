/* Versions and implied extensions. The assembler is told only the names that it knows.  */
/* { dg-options "-march=rv64imacxtheadse_zkn1p0_zicond -mabi=lp64 -ffreestanding" } */
/* { dg-do assemble } */
/* { dg-final { scan-assembler {"rv64i2p1_m2p0_a2p1_c2p0_zbkb1p0_zbkc1p0_zbkx1p0_zkn1p0_zknd1p0_zkne1p0_zknh1p0_xtheadcmo1p0"} } } */

#include <riscv_bitmanip.h>
#include <riscv_crypto.h>

_Static_assert (__riscv_zicond == 1000000 && __riscv_xthead && __riscv_i == 2001000, "");

uint64_t mix (uint64_t a, uint64_t b) { return __riscv_aes64ks1i (__riscv_clmul_64 (a, b), 10) + __riscv_sha256sig0 (a); }
