/* The constraints and modifiers, in asm.  */
/* { dg-do run } */
/* { dg-levels -O0 -O2 } */
/* { dg-options "-fno-pie" } */
#include "machines/support/check.h"

int word = 40;

int main (void)
{
  long n = HIDE (1), *address;
  double x = HIDE (1.5), copy;
  __asm__ ("c.and %0,%1" : "+cr" (n) : "cr" (HIDE (3l)));
  __asm__ ("add%i1 %0,%0,%1\n\tslli %0,%0,%2\n\tadd %0,%0,%z3" : "+r" (n) : "I" (-2048), "K" (31), "J" (0));
  CHECK (n == -2047 * (1l << 31));
  __asm__ ("c.fld %0,0(%1)" : "=cf" (copy) : "cr" (&x), "m" (x));
  CHECK (copy == 1.5);
  __asm__ ("lui %0,%h1\n\taddi %0,%0,%R1" : "=r" (address) : "S" (&word));
  CHECK ((int *) address == &word);
  __asm__ ("li %0,%2\n\tamoadd.w %0,%0,%1" : "=&r" (n), "+A" (word) : "L" (4096));
  CHECK (n == 40 && word == 4136);
  __asm__ ("fmv.d.x %0,%z1" : "=f" (copy) : "G" (0.0));
  CHECK (copy == 0);
}
