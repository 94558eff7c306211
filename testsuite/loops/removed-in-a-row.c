/* Both loops are deleted, and the second starts from what the first one leaves. */
/* { dg-do run } */
/* { dg-options "-O2" } */
__attribute__((noipa)) unsigned chain(unsigned n, unsigned m) {
  unsigned sum = 1;
  do sum += 3;
  while (--n);
  do sum += 5;
  while (--m);
  return sum;
}

int main(void) { return chain(100, 40) != 501; }
