#include "support/check.h"

/* Over 128 KiB of code, which no branch can cross. Each statement of an asm is taken to be 48 bytes long. */
#define TEN(text) text text text text text text text text text text
#define FAR() __asm__ volatile(TEN(TEN(TEN("nop;nop;nop;"))) ".fill 31000,4,0")

OPAQUE int far(int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) {
    if (i == 1) continue;
    FAR();
    sum += i;
  }
  return sum;
}

OPAQUE int table(int x, int y) {
  switch (x) {
  case 0: return y + 1;
  case 1: return y * 3;
  case 2: y ^= 9;
  case 3: return y - 4;
  case 5: return far(y);
  case 6: return y << 2;
  }
  return -1;
}

/* Neither the load nor the store may run in the slot of the branch that guards it. */
OPAQUE int guarded(int *p) { return p ? (*p)++ : 0; }

OPAQUE int length(const char *text) {
  int count = 0;
  while (*text++) count += 2;
  return count;
}

/* The assembler fills the slots of an asm by itself. */
OPAQUE int in_asm(int x) {
  __asm__("beqz %0,1f\n\taddiu %0,%0,5\n1:" : "+r"(x));
  return x;
}

int main(void) {
  int one = 1;
  CHECK(table(0, 4) == 5 && table(2, 4) == 9 && table(4, 4) == -1 && table(5, 4) == 5 && table(6, 4) == 16 && far(0) == 0);
  CHECK(guarded(0) == 0 && guarded(&one) == 1 && one == 2 && length("abc") == 6 && length("") == 0);
  CHECK(in_asm(0) == 0 && in_asm(1) == 6);
}
