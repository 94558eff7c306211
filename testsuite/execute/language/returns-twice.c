/* Variables keep their latest values when a call returns again, though they are not volatile.  */
#include <setjmp.h>

jmp_buf buffer;
__attribute__ ((returns_twice)) int save (jmp_buf) asm ("_setjmp");
__attribute__ ((noipa)) void resume (int value) { longjmp (buffer, 1); }

#define COUNTER(name, saver)                  \
  __attribute__ ((noipa)) int name (int count) \
  {                                           \
    if (saver (buffer))                       \
      return count;                           \
    count += 2;                               \
    resume (count);                           \
    return 0;                                 \
  }

COUNTER (by_name, setjmp)
COUNTER (by_attribute, save)

int main (void) { return by_name (1) != 3 || by_attribute (5) != 7; }
