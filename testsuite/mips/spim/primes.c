#include <stdio.h>

char composite[2000];

int main(void) {
  int count = 0, largest = 0;
  for (int i = 2; i < 2000; i++) {
    if (composite[i]) continue;
    count++, largest = i;
    for (int j = i * i; j < 2000; j += i) composite[j] = 1;
  }
  printf("%d primes, the largest %d\n", count, largest);
}

/* { dg-output {\n303 primes, the largest 1999\n$} } */
