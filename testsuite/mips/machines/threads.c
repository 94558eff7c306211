/* { dg-additional-options "-pthread" } */
#include "support/check.h"
#include <pthread.h>

__thread int local = 5, array[3] = {1, 2, 3};
__thread int initial __attribute__((tls_model("initial-exec"))) = 6;
int word, swapped;
struct { char before, byte; short half; } narrow;

static void *work(void *unused) {
  CHECK(local == 5 && initial == 6 && array[2] == 3);
  for (int i = 0; i < 1000; i++) {
    local++;
    __atomic_fetch_add(&word, 3, __ATOMIC_RELAXED);
    __atomic_fetch_sub(&narrow.half, 1, __ATOMIC_SEQ_CST);
    __atomic_fetch_xor(&narrow.byte, i, __ATOMIC_ACQ_REL);
    for (int seen = 0; !__atomic_compare_exchange_n(&swapped, &seen, seen + 1, 0, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);) {}
  }
  CHECK(local == 1005);
  return unused;
}

int main(void) {
  pthread_t threads[2];
  local = initial = array[2] = 0;
  for (int i = 0; i < 2; i++) CHECK(pthread_create(&threads[i], 0, work, 0) == 0);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], 0);
  CHECK(local == 0 && word == 6000 && swapped == 2000 && narrow.half == -2000 && narrow.byte == 0 && narrow.before == 0);
  CHECK(__atomic_exchange_n(&word, 1, __ATOMIC_SEQ_CST) == 6000 && word == 1);
}
