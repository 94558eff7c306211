/* Atomic operations on words, and on the bytes and halves that share one.  */
#include "support/check.h"

#define DEFINE(T, order) \
  OPAQUE void run_##T (void) \
  { \
    static _Alignas (8) T cells[3] = { -1, 12, -1 }; \
    T *cell = &cells[1], expected = 1; \
    CHECK (__atomic_fetch_add (cell, 3, order) == 12 && __atomic_fetch_and (cell, 6, order) == 15); \
    CHECK (__atomic_fetch_or (cell, 1, order) == 6 && __atomic_xor_fetch (cell, -8, order) == -1); \
    CHECK (__atomic_exchange_n (cell, -5, order) == -1 && __atomic_load_n (cell, __ATOMIC_ACQUIRE) == -5); \
    CHECK (!__atomic_compare_exchange_n (cell, &expected, 2, 0, order, __ATOMIC_RELAXED) && expected == -5); \
    CHECK (__atomic_compare_exchange_n (cell, &expected, 2, 0, order, __ATOMIC_RELAXED) && *cell == 2); \
    __atomic_store_n (cell, 0, __ATOMIC_SEQ_CST); \
    __atomic_thread_fence (order); \
    CHECK (cells[0] == -1 && __atomic_load_n (cell, __ATOMIC_SEQ_CST) == 0 && cells[2] == -1); \
  }
typedef signed char schar;
DEFINE (schar, __ATOMIC_ACQUIRE) DEFINE (short, __ATOMIC_RELEASE) DEFINE (int, __ATOMIC_ACQ_REL) DEFINE (long, __ATOMIC_SEQ_CST)

int main (void)
{
  run_schar (), run_short (), run_int (), run_long ();
  return 0;
}
