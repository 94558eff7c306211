/* Spill code stays out of hot loops, and constants are built again instead of saved. */
/* { dg-do compile } */
/* { dg-options "-O2 -fdump-rtl-regalloc-details" } */

void rare(void);
void use(long);

/* The only call is cold, so the loop has no access to the stack and the function saves no register for it. */
long cold_call(const long *p, long n) {
  long sum = 0;
  for (long i = 0; i < n; i++)
    sum += p[i];
  if (__builtin_expect_with_probability(sum < 0, 0, 0.999))
    rare();
  return sum;
}

void constant_across_call(void) {
  use(12345678);
  __asm__ volatile("" ::: "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11");
  use(12345678);
}

/* { dg-final { scan-rtl-dump {: a[0-9] from [a-z0-9]+ to [a-z0-9]+.*else frame\+0} "regalloc" } } */
/* { dg-final { scan-assembler-times {\tsd\ta[0-9],} 1 } } */
/* { dg-final { scan-assembler-not {\tmv\ts[0-9]} } } */
