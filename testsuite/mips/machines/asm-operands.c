/* The constraints and modifiers of asm, which runs in reorder mode with macros. */
#include "support/check.h"

int word = 40;

int main(void) {
  int sum, other;
  __asm__("li %0,%1; addu %0,%2; addu %0,%3; addu %0,%4; addu %0,%5; addu %0,%6; addu %0,%7; addu %0,%0,%z8"
          : "=d"(sum) : "I"(-32768), "K"(65535), "L"(0x10000), "M"(0x12345), "N"(-65535), "O"(-16384), "P"(1), "J"(0));
  CHECK(sum == -32768 + 0x10000 + 0x12345 - 16384 + 1);
  __asm__("ori %0,$0,%x1" : "=r"(sum) : "I"(-1));
  CHECK(sum == 0xffff);

  __asm__("addu %0,$25,$3" : "=r"(sum) : "c"(word), "v"(2));
  CHECK(sum == 42);
  __asm__("lw %0,%2; ll %1,%3" : "=&r"(sum), "=&r"(other) : "R"(word), "ZC"(word));
  CHECK(sum == 40 && other == 40);

  long long pair = 0x100000002;
  __asm__("move %0,%M2; move %1,%L2" : "=&r"(sum), "=&r"(other) : "r"(pair));
  CHECK(sum == 1 && other == 2);
  __asm__("move %0,%D1" : "=r"(sum) : "r"(pair));
  CHECK(sum == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 2 : 1));

  float zero;
  __asm__("mtc1 %z1,%0" : "=f"(zero) : "G"(0.0f));
  CHECK(zero == 0);

  /* In noreorder mode, the second li would be in the delay slot. */
  __asm__("li %0,1; b 1f; li %0,2; 1: mult %0,%0" : "=r"(sum) : : "hi", "lo");
  CHECK(sum == 1);
}
