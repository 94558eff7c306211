/* Floats keep their bits between memory, both kinds of register and zero, with and without the hardware for them.  */
/* { dg-do run } */
/* { dg-options "-O2" } */
/* { dg-levels -march=rv64gc_zfh "--target=riscv32-linux-gnu -nostdlib -march=rv32gc_zfh" "--target=riscv32-linux-gnu -nostdlib -march=rv32imac" } */
#include "machines/support/check.h"

#define BITS(U, x) (((union { __typeof__ (x) number; U bits; }) { x }).bits)

#define DEFINE(T, U) \
  OPAQUE T second_##T (T a, T b) { return b; } \
  OPAQUE T zero_##T (void) { return 0; } \
  OPAQUE T exchange_##T (T *p, T x) { T old = p[0]; p[0] = x, p[1] = 0; return old; } \
  OPAQUE void run_##T (void) \
  { \
    T cells[2] = { 1.5, -1 }; \
    CHECK (BITS (U, exchange_##T (cells, second_##T (2, -2.25))) == BITS (U, (T) 1.5) && BITS (U, zero_##T ()) == 0); \
    CHECK (BITS (U, cells[0]) == BITS (U, (T) -2.25) && BITS (U, cells[1]) == 0); \
  }
typedef _Float16 half;
DEFINE (half, short) DEFINE (float, int) DEFINE (double, long long)

OPAQUE void through_integers (float *p)
{
  float x = p[0], copy, zero = 0;
  __asm__ ("" : "+r" (x), "+r" (zero));
  copy = x;
  __asm__ ("not %0,%0" : "+r" (copy));
  p[1] = x, p[2] = copy, p[3] = zero;
}

int main (void)
{
  run_half (), run_float (), run_double ();
  float cells[4] = { 3, 0, 0, 1 };
  through_integers (cells);
  CHECK (BITS (int, cells[1]) == 0x40400000 && BITS (int, cells[2]) == ~0x40400000 && BITS (int, cells[3]) == 0);
  return 0;
}
