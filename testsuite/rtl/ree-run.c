/* An extension stays where the definition does not give it. */
/* { dg-do run } */
/* { dg-levels -O1 -O2 -Os } */
__attribute__((noipa)) long narrowed(long wide, int other, int count) {
  int value = wide;
  while (count--) value ^= other;
  return value;
}

__attribute__((noipa)) unsigned long wrapping(unsigned char start, int count) {
  unsigned long sum = 0;
  for (unsigned char c = start; count--; c++) sum += c;
  return sum;
}

__attribute__((noipa)) unsigned long both_ways(int a, int b) {
  int sum = a + b;
  return (unsigned long)(unsigned)sum - (unsigned long)(long)sum;
}

int main(void) {
  return narrowed(0x180000000, 1, 3) != -0x7fffffffL || narrowed(0x100000005, 1, 0) != 5 || wrapping(254, 4) != 254 + 255 + 1 ||
         both_ways(-2, 1) != 1ul << 32;
}
