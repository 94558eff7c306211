/* C has attributes and builtins for what CUDA has keywords for, and asm has a constraint for each kind of register. */
/* { dg-final { scan-assembler {\.version 7\.8\n\.target sm_60\n} } } */
/* { dg-final { scan-assembler {\.entry first\M.*\.maxntid 64\M.*%tid\.x.*\.entry second\M} } } */
/* { dg-final { scan-assembler {ld\.const\.u32.*st\.shared\.u32} } } */
/* { dg-final { scan-assembler-not {device\$(init|fini)} } } */

__attribute__((shared)) int tile[64];
__attribute__((constant)) int table[64];

__attribute__((kernel, launch_bounds(64))) void first(void) {
  int thread = __nvvm_read_ptx_sreg_tid_x();
  tile[thread] = table[thread];
}

__attribute__((nvptx_kernel)) void second(short *h, int *r, long *l, float *f, double *d) {
  __asm__("add.u16 %0, %0, %1;" : "+h"(*h) : "n"(1));
  __asm__("add.u32 %0, %0, 1;" : "+r"(*r));
  __asm__("add.u64 %0, %0, 1;" : "+l"(*l));
  __asm__("neg.f32 %0, %0;" : "+f"(*f));
  __asm__("neg.f64 %0, %0;" : "+d"(*d));
}
