/* { dg-do run } */
/* { dg-additional-options "-fdump-ipa-cp-details -fdump-ipa-sra" } */

#define OUT_OF_LINE static __attribute__((noinline))
volatile int seven = 7;

OUT_OF_LINE int inner(int x, int divisor) { return x / divisor; }
OUT_OF_LINE int outer(int x, int half) { return inner(x, half * 2) + inner(x + 4, 4); }
OUT_OF_LINE int disagreed(int x) { return x; }
OUT_OF_LINE int addressed(int x) { return x; }
int (*volatile pointer)(int) = addressed;

int main(void) {
  return outer(seven, 2) != 3 || disagreed(1) + disagreed(2) != 3 || addressed(1) + pointer(5) != 6;
}

/* { dg-final { scan-ipa-dump "parameter 1 of outer is constant" cp } } */
/* { dg-final { scan-ipa-dump "parameter 1 of inner is constant" cp } } */
/* { dg-final { scan-ipa-dump-times "is constant" 2 cp } } */
/* { dg-final { scan-ipa-dump "inner keeps 1 of 2 parameters" sra } } */
