/* An intrinsic on constants folds, unless it would set the flag. */
/* { dg-options "-O2 -march=rv32imcp -fno-asynchronous-unwind-tables" } */

unsigned wrapping (void) { return __rv_add16 (0x00010002, 0xffffffff); }
unsigned within (void) { return __rv_kadd8 (1, 2); }
unsigned beyond (void) { return __rv_kadd8 (0x7f, 2); }
unsigned large_count (unsigned x) { return __rv_sll16 (x, 17); }

/* { dg-final { scan-assembler {\nwrapping:\s+li\ta0,1\s+ret} } } */
/* { dg-final { scan-assembler {\nwithin:\s+li\ta0,3\s+ret} } } */
/* { dg-final { scan-assembler-times {\tkadd8\t} 1 } } */
/* { dg-final { scan-assembler {\tsll16\t} } } */
