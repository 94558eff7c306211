/* The vector types are passed in integer registers, and their operators and intrinsics are one instruction. */
/* { dg-options "-O2 -march=rv32imcp -fno-asynchronous-unwind-tables" } */
#include <riscv-dsp.h>

int8x4_t sum (int8x4_t a, int8x4_t b) { return a + b; }
int16x2_t difference (int16x2_t a, int16x2_t b) { return a - b; }
int16x2_t shifted (int16x2_t a) { return a >> 3; }
int8x4_t below (uint8x4_t a, uint8x4_t b) { return a < b; }
int16x2_t saturated (int16x2_t a, int16x2_t b) { return __rv_v_kadd16 (a, b); }
int32_t dot (int32_t total, int8x4_t a, uint8x4_t b) { return __rv_v_smaqa_su (total, a, b); }
int32x2_t products (int16x2_t a, int16x2_t b) { return __rv_v_smul16 (a, b); }

/* { dg-final { scan-assembler {\nsum:\s+add8\ta0,a0,a1\s+ret} } } */
/* { dg-final { scan-assembler {\ndifference:\s+sub16\ta0,a0,a1\s+ret} } } */
/* { dg-final { scan-assembler {\nshifted:\s+srai16\ta0,a0,3\s+ret} } } */
/* { dg-final { scan-assembler {\nbelow:\s+ucmplt8\ta0,a0,a1\s+ret} } } */
/* { dg-final { scan-assembler {\nsaturated:\s+kadd16\ta0,a0,a1\s+ret} } } */
/* { dg-final { scan-assembler {\ndot:\s+smaqa\.su\ta0,a1,a2\s+ret} } } */
/* { dg-final { scan-assembler {\nproducts:\s+smul16\ta0,a0,a1\s+ret} } } */
