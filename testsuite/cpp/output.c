/* { dg-do preprocess } */
/* { dg-options "-dU" } */
#define PLUS +
#define UNUSED
#define DO(what) _Pragma(#what)
  1 +PLUS x/**/y
#include "support/guarded.h"
before DO(pack(1)) after
/* { dg-final { scan-assembler "\n  1 \\+ \\+ x y\n#define PLUS \\+\n" } } */
/* { dg-final { scan-assembler "# 1 \"\[^\n\]*guarded.h\" 1\n" } } */
/* { dg-final { scan-assembler "# 8 \"\[^\n\]*output.c\" 2\n" } } */
/* { dg-final { scan-assembler "\n#pragma pack\\(1\\)\n" } } */
/* { dg-final { scan-assembler-not "UNUSED" } } */
