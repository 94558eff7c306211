/* { dg-additional-options "-ftrapv" } */
#include <limits.h>
#include <signal.h>
#include <stdlib.h>

volatile int largest = INT_MAX, expected;
void caught(int signal) { _Exit(!expected); }

int main(void) {
  signal(SIGABRT, caught);
  expected = -largest - 1 == INT_MIN && largest + 1u != 0;
  largest = largest * 2;
  return 1;
}
