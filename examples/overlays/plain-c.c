/* { dg-options "-march=rv64iafdc_xacme --md=$srcdir/plain-c.md" } */
#include "support/check.h"

#ifndef __riscv_xacme
#error "the extension defines its macro"
#endif

float sinf (float);

KEEP long remainder_of (long a, long b) { return a % b; }
KEEP long distance (long a, long b) { return a > b ? a - b : b - a; }
KEEP unsigned long mix (unsigned long a, unsigned long b, unsigned long c) { return (c & ~a) ^ ((b >> 3) + (a << 5)); }
KEEP float sine (float x) { return sinf (x); }

int
main (void)
{
  CHECK (remainder_of (-47, 10) == -7);
  CHECK (distance (3, 10) == 7 && distance (10, -3) == 13);
  CHECK (mix (0x0f, 0x80, 0xff) == 0x100);
  CHECK (sine (0.5f) > 0.4794f && sine (0.5f) < 0.4795f);
  return 0;
}

/* { dg-final { scan-assembler-times {\tacme\.rem\t} 1 } } */
/* { dg-final { scan-assembler {\tacme\.absdiff\ta0,a[01],a[01]\n} } } */
/* { dg-final { scan-assembler {\tacme\.mix\ta0,a0,a1,a2\n} } } */
/* { dg-final { scan-assembler {\tacme\.sin\tfa0,fa0\n} } } */
