/* No frame but the function's own can be found.  */
/* { dg-do run } */
/* { dg-levels -O0 -O2 } */
/* { dg-options "-w" } */
#include "machines/support/check.h"

OPAQUE void inner (void)
{
  CHECK (__builtin_frame_address (0) && __builtin_return_address (0));
  CHECK (!__builtin_frame_address (1) && !__builtin_return_address (1));
}

int main (void) { inner (); }
