/* The flag is sticky, and its reads and writes stay in order with the saturating intrinsics, used or not. */
#include "../../machines/support/check.h"

OPAQUE unsigned long add (unsigned long a, unsigned long b) { return __rv_kadd16 (a, b); }

OPAQUE int
overflows_in (const int *values, int count)
{
  int total = 0;
  for (int i = 0; i < count; i++)
    {
      __rv_clrov ();
      __rv_sclip32 (values[i], 7);
      total += __rv_rdov ();
    }
  return total;
}

int
main (void)
{
  __rv_clrov ();
  CHECK (add (1, 2) == 3 && !__rv_rdov ());
  CHECK (add (0x7fff, 1) == 0x7fff && __rv_rdov ());
  CHECK (add (1, 2) == 3 && __rv_rdov ());

  __rv_clrov ();
  CHECK (__rv_ukadd8 (0x01, 0x02) == 0x03 && !__rv_rdov ());
  CHECK (__rv_ukadd8 (0xf0, 0x20) == 0xff && __rv_rdov ());

  /* Only the lane that adds can overflow here, and it does not. */
  __rv_clrov ();
  CHECK (__rv_kstas16 (HIDE (0x00007fff), HIDE (0x00010001)) == 0x00017ffe && !__rv_rdov ());

  static const int values[] = { 127, 128, -128, -129, 0 };
  CHECK (overflows_in (values, COUNT (values)) == 2);
  return 0;
}
