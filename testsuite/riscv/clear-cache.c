/* On Linux new code is made visible by the C library, whose function this replaces in order to see its arguments.  */
/* { dg-do run } */
/* { dg-levels -O0 -O2 } */

static char code[64], *flushed_start, *flushed_end;
static unsigned long flushed_flags = 1;

int __riscv_flush_icache (void *start, void *end, unsigned long flags)
{
  flushed_start = start, flushed_end = end, flushed_flags = flags;
  return 0;
}

int main (void)
{
  __builtin___clear_cache (code + 4, code + 44);
  return flushed_start != code + 4 || flushed_end != code + 44 || flushed_flags != 0;
}
