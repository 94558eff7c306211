/* Tied, early-clobber, named, memory and cross-bank operands, and the outputs of an asm goto. */
/* { dg-do run } */
/* { dg-levels -O0 -O2 } */

#define OPAQUE __attribute__((noipa))

OPAQUE long tied(long a, long b) {
  long sum;
  __asm__("add %0,%0,%2" : "=r"(sum) : "0"(a), "r"(b));
  return sum * 100 + a;
}

OPAQUE long early(long a) {
  long out;
  __asm__("li %0,5; add %0,%0,%1" : "=&r"(out) : "r"(a));
  return out;
}

OPAQUE long early_and_tied(long a) {
  long out = a;
  __asm__("addi %0,%0,1; add %0,%0,%1" : "+&r"(out) : "r"(a));
  return out;
}

OPAQUE long named(long a, long b) {
  register long first __asm__("a1") = a, second __asm__("a0") = b;
  __asm__("sub a1,a1,a0" : "+r"(first) : "r"(second));
  return first;
}

OPAQUE long around_clobbers(long a, long b) {
  long out;
  __asm__("li a0,0; li a1,0; li a5,0; sub %0,%1,%2" : "=r"(out) : "r"(a), "r"(b) : "a0", "a1", "a5");
  return out + a;
}

OPAQUE int float_bits(float x) {
  int bits;
  __asm__("mv %0,%1" : "=r"(bits) : "r"(x + x));
  return bits;
}

OPAQUE int swap_word(int *words, int value) {
  __asm__ volatile("amoswap.w %0,%0,%1" : "+r"(value), "+A"(words[3]));
  return value;
}

OPAQUE long jumps(long a) {
  long out;
  __asm__ goto("addi %0,%1,1; bltz %0,%l2" : "=r"(out) : "r"(a) : : negative);
  return tied(out, 0) + out;
negative:
  return early(out) + out;
}

int main(void) {
  int words[4] = {0, 0, 0, 9};
  return tied(1, 2) != 301 || early(2) != 7 || early_and_tied(4) != 9 || named(7, 2) != 5 || around_clobbers(7, 2) != 12
      || float_bits(0.5f) != 0x3f800000 || swap_word(words, 4) != 9 || words[3] != 4 || jumps(1) != 204 || jumps(-4) != -1;
}
