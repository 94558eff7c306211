#include <stdio.h>

int calls;

int fib(int n) {
  calls++;
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

int main(void) {
  int value = fib(15);
  printf("fib(15) = %d after %d calls\n", value, calls);
}

/* { dg-output {\nfib\(15\) = 610 after 1973 calls\n$} } */
