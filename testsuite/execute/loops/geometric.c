/* Loops whose variable is no linear function of the iteration are unrolled by running them in advance. */
/* { dg-additional-options "-fdump-tree-cunroll-details" } */
/* { dg-final { scan-tree-dump "loop with 5 iterations completely unrolled" cunroll { target { any-opts -O2 } } } } */

__attribute__((noipa)) unsigned smear(unsigned x) {
  for (int distance = 16; distance > 0; distance /= 2)
    x |= x >> distance;
  return x;
}

__attribute__((noipa)) int wrapping(int sum) {
  for (unsigned char bit = 32; bit != 0; bit <<= 1)
    sum += bit;
  return sum;
}

int main(void) { return !(smear(0x40000000) == 0x7fffffff && smear(5) == 7 && wrapping(1) == 225); }
