/* { dg-do run } */
/* { dg-options "-O3 -fdump-ipa-cp" } */
/* { dg-final { scan-ipa-dump-times {made reduce\.constprop} 2 cp } } */

volatile int count = 4, choice = 1;
int data[] = {3, 5, 7, 9};

__attribute__((noinline)) int reduce(int n, int multiply) {
  int result = 1;
  for (int i = 0; i < n; i++)
    if (multiply) result = result * data[i] % 1000 / multiply; else result += data[i];
  return result;
}

int main(void) {
  int total = 0;
  for (int i = 0; i < count; i++) total += reduce(count, 0) + reduce(count, 1);
  return total != 4 * (25 + 945) || reduce(count, choice) != 945;
}
