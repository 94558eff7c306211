/* The smaller GNU extensions, each with the value that it must give.  */
#include <complex.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) do if (!(condition)) return __LINE__; while (0)

struct empty {};
struct header { int count; char tail[0]; };
struct list { int count; short items[]; };
union number { int whole; float real; };

struct list primes = { 3, { 2, 3, 5 } };
int ranges[6] = { [1 ... 4] = 7 };
int in_source asm ("in_object") = 9;
extern int in_object;
volatile int evaluations, three = 3;

static int next (void) { return ++evaluations; }
static int last (int count; int items[count], int count) { return items[count - 1]; }

static int
sign (int x)
{
  if (x > 0)
    return 1;
  if (x < 0)
    return -1;
  __builtin_unreachable ();
}

int
main (void)
{
  CHECK (sizeof (struct empty) == 0 && sizeof (struct header) == sizeof (int));
  CHECK (primes.items[2] == 5 && last (ranges, 5) == 7 && last (ranges, 6) == 0);
  CHECK (*(volatile int *) &in_object == 9);
  CHECK ((next () ?: 5) == 1 && evaluations == 1 && (ranges[0] ?: 5) == 5);
  CHECK (((union number) 1.5f).real == 1.5f && ((union number) three).whole == 3);
  CHECK ((void *) ranges + three == (char *) ranges + 3);

  __auto_type narrow = (short) three;
  CHECK (_Generic (narrow, short: narrow == 3, default: 0));

  struct { char text[three]; int after; } sized;
  sized.after = 4;
  memset (sized.text, 1, sizeof sized.text);
  CHECK (sizeof sized == 8 && sized.after == 4);

  _Complex int product = (three + 2i) * (1 + 1i);
  CHECK (__real__ product == 1 && __imag__ product == 5);
  CHECK (__builtin_creal (__builtin_conj (three + 2.0 * I) * I) == 2);

  CHECK (__builtin_offsetof (struct list, items[2]) == 8);
  CHECK (__builtin_LINE () == __LINE__);
  CHECK (!strcmp (__builtin_FILE (), __FILE__) && !strcmp (__builtin_FUNCTION (), "main"));
  CHECK (__builtin_huge_val () == __builtin_inf () && __builtin_toupper ('a' + three) == 'D');
  CHECK (sign (three) == 1 && sign (-three) == -1);

  CHECK (__builtin_object_size (malloc (8), 0) == SIZE_MAX);
  void *volatile aligned = __builtin_alloca_with_align (three, 8 * 256);
  CHECK ((uintptr_t) aligned % 256 == 0);
  return 0;
}
