/* Values that are dead on the first return from setjmp keep their places for the second. */
/* { dg-do run } */
/* { dg-levels -O0 -O2 } */

#include <setjmp.h>

#define EIGHT(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7)
#define MANY(F) EIGHT(F, 1) EIGHT(F, 2) EIGHT(F, 3)
#define OLD(n) long old##n = identity(n);
#define NEW(n) long new##n = identity(-n);
#define CHECK_OLD(n) wrong |= old##n != n;
#define CHECK_NEW(n) wrong |= new##n != -n;

static jmp_buf buffer;

__attribute__((noipa)) long identity(long x) { return x; }
__attribute__((noipa)) void leave(void) { longjmp(buffer, 1); }

int main(void) {
  MANY(OLD)
  if (setjmp(buffer)) {
    int wrong = 0;
    MANY(CHECK_OLD)
    return wrong;
  }
  MANY(NEW)
  leave();
  int wrong = 2;
  MANY(CHECK_NEW)
  return wrong;
}
