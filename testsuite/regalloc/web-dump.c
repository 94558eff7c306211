/* The dump says where each web lives and where the source sets it.  */
/* { dg-options "-O2 -fdump-rtl-regalloc-details" } */
long
f (long *p)
{
  long kept = *p;
  __asm__ volatile ("" : : : "ra", "t0", "t1", "t2", "t3", "t4", "t5", "t6", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7",
                    "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "memory");
  return kept;
}
/* { dg-final { scan-rtl-dump {(?n)^;; r\d+.*: a0 from (i|bb)\d+ to (i|bb)\d+; set at} regalloc } } */
/* { dg-final { scan-rtl-dump {(?n)^;; r\d+.*, else frame\+\d+; set at.* 6:\d+} regalloc } } */
