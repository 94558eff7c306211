#include "../../machines/support/check.h"
#include "../support/scalars.h"

int
main (void)
{
  const int most = 0x7fffffff, least = -most - 1;
  CHECK (add_q15 (30000, 30000) == 32767 && add_q15 (-30000, -30000) == -32768 && add_q15 (5, -7) == -2);
  CHECK (add_q31 (most, 1) == most && add_q31 (least, -1) == least && add_q31 (5, -7) == -2);
  CHECK (add_unsigned (-2, 3) == -1u && add_unsigned (2, 3) == 5);
  CHECK (clip (128) == 127 && clip (-129) == -128 && clip (-5) == -5);
  CHECK (clip_unsigned (1024) == 1023 && clip_unsigned (-1) == 0 && clip_unsigned (7) == 7);
  CHECK (larger (-3, 2) == 2 && larger (3, least) == 3);
  CHECK (average (most, most) == most && average (-3, 0) == -1 && halve (least, least) == least && halve (-3, 0) == -2);
  CHECK (round_q15 (0x3fff) == 0 && round_q15 (0x4000) == 1 && round_q15 (-0x4001) == -1);
  CHECK (high (least, least) == 0x40000000 && high (-1, 1) == -1 && high_rounded (-1, 1) == 0);
  CHECK (scale (most, -32768) == -0x40000000 && halves (0x1fffe, 0x30000) == -6);
  CHECK (accumulate (1, -2, 3) == -5 && accumulate_long (0xffffffff, most, 2) == 0x1fffffffd);

  static const int a[] = { 0x7fffffff, 0x7fffffff, -3 }, b[] = { 4, 0x40000000, 5 };
  CHECK (dot_long (a, b, 3) == 0x7fffffffLL * 0x40000004 - 15 && dot_long (a, b, 0) == 0);
  return 0;
}
