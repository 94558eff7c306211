/* { dg-options "-O2 -march=sm_61 --md=$srcdir/support/video.md" } */
/* { dg-final { scan-assembler {sad\.s32} } } */
/* { dg-final { scan-assembler {dp4a\.s32\.s32\t%r\d+, %r\d+, %r\d+, 5;} } } */
/* { dg-final { scan-assembler-not {abs\.s32} } } */

__global__ void video(int *p) {
  p[0] += abs(p[1] - p[2]);
  p[3] = __dp4a(p[4], p[5], 5);
}
