/* Two neighbouring unsigned words load as a pair, without their signs. */
/* { dg-do run } */
/* { dg-options "-O2 -march=rv64gc_xtheadmempair" } */
/* { dg-final { scan-assembler {th\.lwud} } } */

__attribute__((noipa)) unsigned long combine(unsigned long low, unsigned long high, const unsigned *rest) {
  return low + 3 * high + (rest == 0);
}

__attribute__((noipa)) unsigned long load(long first, long second, const unsigned *words) {
  return combine(words[0], words[1], words);
}

int main(void) {
  static const unsigned words[] __attribute__((aligned(8))) = {0x80000001, 0xfffffffe};
  return load(0, 0, words) != 0x80000001ul + 3 * 0xfffffffeul;
}
