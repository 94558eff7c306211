/* { dg-options "-march=rv32im_xcvmac_xcvalu --md=$srcdir/core-v.md" } */
#include "support/check.h"

#define MAC(name) __builtin_riscv_cv_mac_##name
#define ALU(name) __builtin_riscv_cv_alu_##name

KEEP int multiply_add (int a, int b, int c) { return a * b + c; }
KEEP int multiply_subtract (int a, int b, int c) { return a - b * c; }
KEEP int average (int a, int b) { return (a + b) >> 1; }
KEEP int unknown (int x) { return x; }

int
main (void)
{
  /* The halves are -3 and 1000, and 7 and -9. */
  int x = unknown (0xfffd03e8), y = unknown (0x0007fff7), minus_9 = unknown (-9), four = unknown (4);

  CHECK (multiply_add (3, -4, 5) == -7 && multiply_subtract (3, -4, 5) == 23 && average (-9, 4) == -3);
  CHECK (MAC (mac) (minus_9, four, four) == -32 && MAC (msu) (four, four, minus_9) == -25);
  CHECK (MAC (mulsN) (x, y, 4) == -563 && MAC (mulsRN) (x, y, 4) == -562);
  CHECK (MAC (muluN) (x, y, 4) == 4095437 && MAC (muluRN) (x, y, 4) == 4095438);
  CHECK (MAC (mulhhsN) (x, y, 2) == -6 && MAC (mulhhsRN) (x, y, 2) == -5);
  CHECK (MAC (mulhhuN) (x, y, 2) == 114682 && MAC (mulhhuRN) (x, y, 2) == 114683);
  CHECK (MAC (macsN) (x, y, 16, 4) == -562 && MAC (macsRN) (x, y, 16, 0) == -8984);
  CHECK (MAC (macuN) (x, y, 16, 4) == 4095438 && MAC (macuRN) (x, y, 16, 4) == 4095439);
  CHECK (MAC (machhsN) (x, y, 4, 2) == -5 && MAC (machhsRN) (x, y, 4, 2) == -4);
  CHECK (MAC (machhuN) (x, y, 4, 2) == 114683 && MAC (machhuRN) (x, y, 4, 2) == 114684);

  CHECK (ALU (abs) (minus_9) == 9 && ALU (slet) (minus_9, four) == 1 && ALU (sletu) (minus_9, four) == 0);
  CHECK (ALU (min) (minus_9, four) == -9 && ALU (max) (minus_9, four) == 4);
  CHECK (ALU (minu) (minus_9, four) == 4 && ALU (maxu) (minus_9, four) == -9u);
  CHECK (ALU (exths) (y) == -9 && ALU (exthz) (y) == 0xfff7 && ALU (extbs) (x) == -24 && ALU (extbz) (x) == 0xe8);
  CHECK (ALU (clip) (minus_9, 7) == -8 && ALU (clip) (y, 7) == 7 && ALU (clip) (minus_9, four) == -5);
  CHECK (ALU (clipu) (minus_9, 7) == 0 && ALU (clipu) (y, four) == 4);
  CHECK (ALU (addN) (minus_9, four, 1) == -3 && ALU (addRN) (minus_9, four, 1) == -2);
  CHECK (ALU (adduN) (minus_9, four, 1) == 0x7ffffffd && ALU (adduRN) (minus_9, four, 1) == 0x7ffffffe);
  CHECK (ALU (subN) (minus_9, four, 2) == -4 && ALU (subRN) (minus_9, four, 2) == -3);
  CHECK (ALU (subuN) (four, minus_9, 1) == 6 && ALU (subuRN) (four, minus_9, 1) == 7);
  CHECK (ALU (addN) (y, four, four + 32) == 0x7fff && ALU (subRN) (y, minus_9, four) == 0x8000);
  return 0;
}

/* { dg-final { scan-assembler-times {\tcv\.mac\t} 2 } } */
/* { dg-final { scan-assembler-times {\tcv\.msu\t} 2 } } */
/* { dg-final { scan-assembler {\tcv\.addn\ta0,a0,a1,1\n} } } */
/* { dg-final { scan-assembler {\tcv\.clip\t\w+,\w+,4\n} } } */
/* { dg-final { scan-assembler {\tcv\.subrnr\t} } } */
