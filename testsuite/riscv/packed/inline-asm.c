/* A mnemonic in an asm gets its macro too, and emulation leaves it alone.  */
/* { dg-do assemble } */
/* { dg-levels -O2 "-O2 -fmd-emulate" } */
/* { dg-options "-march=rv32imcp" } */
/* { dg-final { scan-assembler {\.macro\tKADD16 .*\.insn.*kadd16 a0,a0,a1} } } */

unsigned sum (unsigned a, unsigned b)
{
  __asm__ ("kadd16 %0,%0,%1" : "+r" (a) : "r" (b));
  return a;
}
