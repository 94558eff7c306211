/* What was stored through a restrict pointer is there when longjmp leaves the function. */
/* { dg-do run } */
/* { dg-options "-O2" } */
#include <setjmp.h>

static jmp_buf handler;
static int progress;

__attribute__((noipa)) void fail_if(int fails) {
  if (fails) longjmp(handler, 1);
}

__attribute__((noipa)) void two_steps(int *restrict step, int fails) {
  *step = 1;
  fail_if(fails);
  *step = 2;
}

__attribute__((noipa)) void many_steps(int *restrict step, int count) {
  for (int i = 0; i < count; i++) {
    ++*step;
    fail_if(i == 3);
  }
}

int main(void) {
  if (!setjmp(handler)) two_steps(&progress, 1);
  if (progress != 1) return 1;
  if (!setjmp(handler)) many_steps(&progress, 9);
  return progress != 5;
}
