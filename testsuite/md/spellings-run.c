/* { dg-do run } */
/* { dg-options "-O2 -fmd-count --md=$srcdir/support/spellings.md" } */
#include "spellings.c"

int
main (void)
{
  return dot (100, 3, 6) != 121 || mask (0xfff, 3) != 0xe7f || sad (3, 10, 1) != 8 || clamp (300) != 255 || clamp (-4) != 0
         || clamp (9) != 9 || distance (3, -1ul) != -4ul || magnitude (-5) != 5 || smaller (4, -2) != -2
         || choose (4, 1, 2) != 1 || choose (3, 1, 2) != 2 || signed_distance (-3, 4) != 7 || spread (1, -1u) != -2u
         || saturate (-30000, 30000) != -32768 || saturate (5, 7) != -2;
}

/* { dg-output { +1 \*dot\n +1 \*mask\n +1 \*sad\n +3 \*clamp\n +1 \*distance\n +1 \*signed_distance\n +1 \*spread\n +2 \*saturate\n} } */
