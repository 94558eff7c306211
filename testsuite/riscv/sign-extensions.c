/* dsext deletes the extension of a 32-bit sum, but not that of a value which is an argument on one path.  */
/* { dg-options "-O2 -fno-ree" } */
/* { dg-final { scan-assembler-times {sext\.w} 1 } } */

void other (void);

long sum (int a, int b) { return a + b; }

long either (long x, int c)
{
  int value = x;
  if (c)
    other (), value *= c;
  __asm__ volatile ("");
  return value;
}
