#include "../../machines/support/check.h"

int
main (void)
{
#ifdef __riscv_xthead
  CHECK (__rv_kaddh (HIDE (0x10001), HIDE (1)) == 0x7fff && __rv_rdov ());
#else
  CHECK (__rv_kaddh (HIDE (0x10001), HIDE (1)) == 2 && !__rv_rdov ());
#endif
  return 0;
}
