/* { dg-do run } */
/* { dg-levels -ftls-model=global-dynamic -ftls-model=initial-exec -ftls-model=local-exec } */
/* { dg-options "-O2 -fPIC" } */
/* { dg-final { scan-assembler {la\.tls\.gd\t\w+,numbers} { target { any-opts -ftls-model=global-dynamic } } } } */
/* { dg-final { scan-assembler {la\.tls\.ie\t\w+,numbers} { target { any-opts -ftls-model=initial-exec } } } } */
/* { dg-final { scan-assembler {%tprel_hi\(numbers} { target { any-opts -ftls-model=local-exec } } } } */
/* { dg-final { scan-assembler {%tprel_hi\(zeroed} } } */

__thread long numbers[600] = { 1, [599] = 2 };
__thread __attribute__ ((tls_model ("local-exec"))) char zeroed;

__attribute__ ((noipa)) long add (long a, long *b, long c) { return a + *b + c; }

int main (void)
{
  zeroed += 4;
  return add (numbers[0], &numbers[599], zeroed) != 7 || (char *) numbers < (char *) __builtin_thread_pointer ();
}
