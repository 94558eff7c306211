/* Cache operations, hints and traps. Those that user mode may not run are only assembled.  */
/* { dg-do run } */
/* { dg-options "-O2 -march=rv64gc_zicbom_zicbop_zicboz_zihintpause_xtheadcmo_xtheadsync" } */
#include <signal.h>
#include <stdlib.h>

#define TH(name) __builtin_riscv_th_##name

void privileged (unsigned long x)
{
  TH (dcache_call) (), TH (dcache_ciall) (), TH (dcache_iall) (), TH (icache_iall) (), TH (icache_ialls) ();
  TH (l2cache_call) (), TH (l2cache_ciall) (), TH (l2cache_iall) (), TH (sfence_vmas) (x, x + 1);
  TH (dcache_cpa) (x), TH (dcache_cipa) (x), TH (dcache_ipa) (x), TH (dcache_cpal1) (x), TH (icache_ipa) (x);
  TH (dcache_csw) (x), TH (dcache_cisw) (x), TH (dcache_isw) (x);
  __builtin_riscv_zicbom_cbo_clean ((void *) x), __builtin_riscv_zicbom_cbo_flush ((void *) x), __builtin_riscv_zicbom_cbo_inval ((void *) x);
}
/* { dg-final { scan-assembler-times {\tth\.(l2|d|i)cache\.} 21 } } */

static _Alignas (4096) char page[4096];

static void on_trap (int number) { _Exit (page[0] != 0); }

int main (void)
{
  unsigned long x = (unsigned long) page;
  TH (dcache_cva) (x), TH (dcache_cval1) (x), TH (dcache_civa) (x), TH (dcache_iva) (x), TH (icache_iva) (x);
  TH (sync) (), TH (sync_s) (), TH (sync_i) (), TH (sync_is) ();
  __builtin_prefetch (page), __builtin_prefetch (page, 1), __builtin_riscv_pause ();
  page[0] = 1;
  __builtin_riscv_zicboz_cbo_zero (page);
  if (page[0])
    return 1;
  signal (SIGTRAP, on_trap);
  __builtin_trap ();
}
