/* { dg-do run } */
/* { dg-options "-O2 --md=$srcdir/support/emulation.md -fmd-count" } */
/* { dg-output { 1 average_halves\n +1 reverse_words\n +3 tally\n +[1-9] \*store_twice\n} } */

typedef int int32x4_t __attribute__ ((vector_size (16)));

__attribute__ ((noipa)) void fill (long *to, long value) { to[0] = to[3] = value; }

volatile unsigned long halves = 0xffff000100020003;
volatile int four = 4;

int
main (void)
{
  if (average_halves (halves, 0xffff000300040006) != 0xffff000200030004)
    return 1;
  int32x4_t reversed = reverse_words ((int32x4_t) { 1, 2, 3, four });
  if (reversed[0] != 4 || reversed[1] != 3 || reversed[2] != 2 || reversed[3] != 1)
    return 2;
  tally (5);
  if (tally (2) != 5 || tally (0) != 7)
    return 3;
  static long row[4];
  fill (row, 9);
  return row[0] != 9 || row[1] != 0 || row[3] != 9;
}
