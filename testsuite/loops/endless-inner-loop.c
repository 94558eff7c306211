/* The wait never ends, so nothing that follows it may fault. */
/* { dg-do run } */
/* { dg-options "-O2" } */

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

volatile int ready;

__attribute__((noipa)) int total(const int *item, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    while (!ready) {}
    sum += *item ^ i;
  }
  return sum;
}

void leave(int number) { _Exit(0); }

int main(void) {
  signal(SIGALRM, leave);
  alarm(1);
  total(0, 5);
  return 1;
}
