/* { dg-options "-O2 -mcpu=e906p -fno-asynchronous-unwind-tables" } */
#include "support/scalars.h"

/* { dg-final { scan-assembler {\nadd_q15:\s+kadd16\t} } } */
/* { dg-final { scan-assembler {\nadd_q31:\s+kaddw\ta0,a0,a1\s+ret} } } */
/* { dg-final { scan-assembler {\nadd_unsigned:\s+ukaddw\ta0,a0,a1\s+ret} } } */
/* { dg-final { scan-assembler {\nclip:\s+sclip32\ta0,a0,7\s+ret} } } */
/* { dg-final { scan-assembler {\nclip_unsigned:\s+uclip32\ta0,a0,10\s+ret} } } */
/* { dg-final { scan-assembler {\nlarger:\s+maxw\ta0,a[01],a[01]\s+ret} } } */
/* { dg-final { scan-assembler {\naverage:\s+ave\ta0,a0,a1\s+ret} } } */
/* { dg-final { scan-assembler {\nhalve:\s+raddw\ta0,a0,a1\s+ret} } } */
/* { dg-final { scan-assembler {\nround_q15:\s+srai\.u\ta0,a0,15\s+ret} } } */
/* { dg-final { scan-assembler {\nhigh:\s+smmul\ta0,a0,a1\s+ret} } } */
/* { dg-final { scan-assembler {\nhigh_rounded:\s+smmul\.u\ta0,a0,a1\s+ret} } } */
/* { dg-final { scan-assembler {\nscale:\s+smmwb\ta0,a0,a1\s+ret} } } */
/* { dg-final { scan-assembler {\nhalves:\s+smbt16\ta0,a0,a1\s+ret} } } */
/* { dg-final { scan-assembler {\naccumulate:\s+maddr32\ta0,a1,a2\s+ret} } } */
/* { dg-final { scan-assembler {\naccumulate_long:\s+smar64\ta0,a2,a3\s+ret} } } */

/* The sum stays in its pair. */
/* { dg-final { scan-assembler {\.L\d+:(\s+(th\.lwia|lw|addi|smar64)\t\S+)+\s+bne} } } */
