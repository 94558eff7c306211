/* { dg-options "-O3 -march=rv32imcp -mabi=ilp32" } */
/* { dg-final { scan-assembler {\tsmaqa\t} } } */
/* { dg-final { scan-assembler {\tsmalda\t} } } */
/* { dg-final { scan-assembler {\tpbsada\t} } } */
/* { dg-final { scan-assembler {\tkadd16\t} } } */
/* { dg-final { scan-assembler {\turadd8\t} } } */

#define NAME(name) name
#include "support/kernels.h"
