/* A load is not merged into a use that comes after a store to the same place. */
/* { dg-do run } */
/* { dg-options "-O2" } */
__attribute__((noipa)) unsigned long second_byte(unsigned *p, unsigned *q) {
  unsigned old = *p;
  *q = 0;
  return old >> 8 & 255;
}

int main(void) {
  unsigned word = 0x11223344;
  return second_byte(&word, &word) != 0x33;
}
