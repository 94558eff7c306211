/* Machines without multiplication, atomics, floating-point registers or half their integer ones.  */
/* { dg-do assemble } */
/* { dg-levels -march=rv32e -march=rv32i_zmmul_zfinx -march=rv64im_zdinx_zhinx -march=rv32if } */
/* { dg-options "-O2 -fno-pie" } */
/* { dg-final { scan-assembler-not {\m(a6|a7|s2|t3)\M} { target { any-opts "-march=rv32e" } } } } */

struct pair { float x; int n; };
extern long double wide (long double, struct pair, long long, ...);

double mix (int *p, long long n, _Float16 h, double d, struct pair s)
{
  float f = s.x * h + __atomic_fetch_add (p, 1, __ATOMIC_SEQ_CST);
  return f < d ? wide (d, s, n * n / *p, f, n) : d * 1.5 + n;
}
