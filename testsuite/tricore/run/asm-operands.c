/* The immediates at the ends of their ranges, and memory with a short offset. */
#include "../support/check.h"

static int words[200] = {[199] = 7};

int main(void) {
  int x;
  __asm__("mov %0,%1; add %0,%0,%2" : "=d"(x) : "K"(-32768), "I"(-256));
  CHECK(x == -33024);
  __asm__("mov.u %0,%1; xor %0,%0,%2" : "=r"(x) : "L"(65535), "J"(511));
  CHECK(x == 0xfe00);
  __asm__("movh %0,(%1 >> 16); andn %0,%0,~(%2); insert %0,%0,%3,0,4" : "=d"(x) : "M"(0x12340000), "N"(~511), "P"(15));
  CHECK(x == 0x1234000f);
  /* swap.w has no form with a long offset. */
  __asm__("swap.w %1,%0" : "+d"(x), "+R"(words[199]));
  CHECK(x == 7 && words[199] == 0x1234000f);
}
