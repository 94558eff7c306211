/* One arm's constant is loaded before the branch, so neither arm needs a jump. */
/* { dg-do compile } */
/* { dg-options "-Os -fno-if-conversion -fno-ssa-phiopt" } */
/* { dg-final { scan-assembler-not {\tj\t} } } */

void choose(const long *p, long *out, long way) {
  long x = way ? *p : 5;
  out[0] = x, out[1] = x + 1, out[2] = x * x;
}
