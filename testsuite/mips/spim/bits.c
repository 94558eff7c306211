#include <stdio.h>

int ones(unsigned x) { return x ? (x & 1) + ones(x >> 1) : 0; }

int main(void) {
  union {
    float number;
    unsigned bits;
  } view = {-6.25f};
  for (int i = 31; i >= 0; i--) putchar('0' + (view.bits >> i & 1));
  printf(" %#x %08X %#o, %d ones\n", view.bits, view.bits >> 12, 64, ones(view.bits));
}

/* { dg-output {\n11000000110010000000000000000000 0xc0c80000 000C0C80 0100, 5 ones\n$} } */
