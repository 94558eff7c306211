/* { dg-do run } */
/* { dg-levels -DMODEL=global-dynamic -DMODEL=initial-exec -DMODEL=local-exec } */
/* { dg-options "-O2 -fPIC" } */

#define QUOTE(text) #text
#define THREAD_LOCAL(model) __thread __attribute__ ((tls_model (QUOTE (model))))

THREAD_LOCAL (MODEL) long numbers[600] = { 1, [599] = 2 };
THREAD_LOCAL (MODEL) char zeroed;

__attribute__ ((noipa)) long add (long a, long *b, long c) { return a + *b + c; }

int main (void)
{
  zeroed += 4;
  return add (numbers[0], &numbers[599], zeroed) != 7 || (char *) numbers < (char *) __builtin_thread_pointer ();
}
