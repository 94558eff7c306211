/* { dg-do run } */
/* { dg-levels -ftls-model=global-dynamic -ftls-model=initial-exec -ftls-model=local-exec } */
/* { dg-options "-O2 -fPIC" } */

__thread long numbers[600] = { 1, [599] = 2 };
__thread char zeroed;

__attribute__ ((noipa)) long add (long a, long *b, long c) { return a + *b + c; }

int main (void)
{
  zeroed += 4;
  return add (numbers[0], &numbers[599], zeroed) != 7 || (char *) numbers < (char *) __builtin_thread_pointer ();
}
