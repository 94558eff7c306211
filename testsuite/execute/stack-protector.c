/* { dg-additional-options "-fstack-protector-strong -w" } */
#include <stdlib.h>
#include <string.h>

int expected;
void __stack_chk_fail(void) { _Exit(!expected); }

__attribute__((noipa)) int fill(size_t length) {
  char buffer[16];
  memset(buffer, 1, length);
  __asm__ volatile("" : : "r"(buffer) : "memory");
  return buffer[0];
}

int main(void) {
  expected = fill(16);
  fill(20);
  return 1;
}
