/* When optimizing, these need no library of half-precision functions.  */
/* { dg-do run } */
/* { dg-options "-O2 -march=rv64gc_zfh" } */

volatile _Float16 x = 4;

int
main (void)
{
  return __builtin_fmaf16 (__builtin_sqrtf16 (x), __builtin_fminf16 (x, 1), __builtin_fmaxf16 (x, 2)) != 6;
}
