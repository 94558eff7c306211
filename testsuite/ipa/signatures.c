/* { dg-do run } */
/* { dg-additional-options "-fdump-ipa-sra" } */

#define OUT_OF_LINE static __attribute__((noinline))
volatile int one = 1;
int total;

OUT_OF_LINE int leaf(double unused, int x, long also_unused) { return total += x; }
OUT_OF_LINE int forwards(double unused, int x) { return leaf(unused, x, x); }
OUT_OF_LINE int on_stack(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j) { return a - j; }

int main(void) {
  int x = one;
  forwards(x, x + 1);
  return total != 2 || on_stack(x * 9, x, x, x, x, x, x, x, x, x * 4) != 5;
}

/* { dg-final { scan-ipa-dump "leaf keeps 1 of 3 parameters and 0 of 1 results" sra } } */
/* { dg-final { scan-ipa-dump "forwards keeps 1 of 2 parameters and 0 of 1 results" sra } } */
/* { dg-final { scan-ipa-dump "on_stack keeps 2 of 10 parameters and 1 of 1 results" sra } } */
