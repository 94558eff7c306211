/* Each handler of an interpreter ends in its own computed goto. */
/* { dg-do compile } */
/* { dg-options "-O2" } */
/* { dg-final { scan-assembler-times {\tjr\t} 4 } } */
/* { dg-final { scan-assembler-not {\tj\t} } } */

long run(const unsigned char *code, long x) {
  static const void *const handlers[] = {&&stop, &&add, &&shift, &&negate};
  goto *handlers[*code++];
add:
  x += 3;
  goto *handlers[*code++];
shift:
  x <<= 1;
  goto *handlers[*code++];
negate:
  x = -x;
  goto *handlers[*code++];
stop:
  return x;
}
