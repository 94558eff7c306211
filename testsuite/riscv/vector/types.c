/* What sizeless types cannot do.  */
/* { dg-options "-march=rv64gc_zve32x" } */
#include <riscv_vector.h>

vint32m1_t global; /* { dg-error "size" } */
struct holder { vint32m1_t member; }; /* { dg-error "size" } */

void misuse (vint32m1_t a, vint32m1_t *p, vuint32m1_t u)
{
  static vint32m1_t kept; /* { dg-error "size" } */
  vint32m1_t array[2]; /* { dg-error "size" } */
  (void) sizeof a; /* { dg-error "size" } */
  p++; /* { dg-error "arithmetic on a pointer" } */
  a = a + a; /* { dg-error "invalid operands" } */
  a = u; /* { dg-error "incompatible types" } */
}

void missing (vint32m1_t a, vuint32m1_t u, int mode)
{
  vfloat32m1_t f = {}; /* { dg-error "needs the 'zve32f' extension" } */
  __riscv_vadd (a, u, 4); /* { dg-error "select no one variant" } */
  __riscv_vaadd (a, a, mode, 4); /* { dg-error "constant" } */
  __riscv_vaadd (a, a, 4, 4); /* { dg-error "" } */
  __riscv_vadd_vv_i32m3 (a, a, 4); /* { dg-error "no intrinsic" } */
}

void unprototyped ();
void pass (vint32m1_t a)
{
  unprototyped (a); /* { dg-error "without a prototype" } */
}
