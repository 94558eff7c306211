/* Which levels and flags vectorize.  */
/* { dg-options "-march=rv64gcv" } */
/* { dg-levels -O2 "-O1 -ftree-vectorize" "-O1 -ftree-loop-vectorize" -Os "-O3 -fno-tree-vectorize" } */
/* { dg-final { scan-assembler {\tvadd\.} { target { no-opts "-Os" "-fno-tree-vectorize" } } } } */
/* { dg-final { scan-assembler-not {\tvadd\.} { target { any-opts "-Os" "-fno-tree-vectorize" } } } } */

void
add (int *restrict to, const int *restrict from, long count)
{
  for (long i = 0; i < count; i++)
    to[i] += from[i];
}
