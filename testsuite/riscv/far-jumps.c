/* Branches and jumps still arrive when their labels are over 1 MiB away.  */
/* { dg-do run } */
/* { dg-options "-O2 -march=rv64g" } */
/* { dg-final { scan-assembler {\tjump\t\.L[0-9]+,ra} } } */

#define TEN(x) x x x x x x x x x x
#define PADDING TEN (TEN (TEN (TEN ("nop;nop;nop\n"))))

__attribute__ ((noipa)) int count (int n)
{
  int trips = 0;
  for (; n > 0; n--, trips++)
    {
      TEN (__asm__ volatile (PADDING);)
    }
  return trips;
}

int main (void) { return count (0) != 0 || count (3) != 3; }
