/* The attribute gives a scalar function the vector convention, which preserves v1 to v7 and v24 to v31.  */
/* { dg-do assemble } */
/* { dg-options "-O2 -march=rv64gcv" } */
/* { dg-final { scan-assembler {\.variant_cc\tpreserving} } } */
/* { dg-final { scan-assembler-not {\.variant_cc\tordinary} } } */
/* { dg-final { scan-assembler-times {\tvs1r\.v\tv(?:1|7|24|31),} 4 } } */
/* { dg-final { scan-assembler-times {\tvs\dr\.v} 4 } } */

#define CHANGE __asm__ volatile ("" ::: "v0", "v1", "v7", "v8", "v23", "v24", "v31")

__attribute__ ((riscv_vector_cc)) void preserving (void) { CHANGE; }
void ordinary (void) { CHANGE; }
