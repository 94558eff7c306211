/* The EABI as seen from assembly, and what depends on the frame's layout. */
#include "../support/check.h"
#include <stdarg.h>

struct Pair { short a, b, c; };
struct Large { int words[5]; };

/* Records a4 to a7, d4 to d7 and four words of the stack, and returns 1 in d2, 2 in d3 and &seen in a2. */
unsigned seen[12];
__asm__(".text\nspy:\n"
        "movh.a %a2,hi:seen; lea %a2,[%a2]lo:seen\n"
        "st.a [%a2]0,%a4; st.a [%a2]4,%a5; st.a [%a2]8,%a6; st.a [%a2]12,%a7\n"
        "st.d [%a2]16,%e4; st.d [%a2]24,%e6\n"
        "ld.d %e0,[%sp]0; st.d [%a2]32,%e0; ld.d %e0,[%sp]8; st.d [%a2]40,%e0\n"
        "mov %d2,1; mov %d3,2; ret");
enum { A4, A5, A6, A7, D4, D5, D6, D7, STACK };

long long fills_the_gap(int, long long, int, char *, int) __asm__("spy");
void *pairs(signed char, struct Pair, struct Pair, float) __asm__("spy");
struct Pair unnamed(int, ...) __asm__("spy");
struct Large large(struct Large, int) __asm__("spy");

KEEP int changes_its_copy(struct Large copy) { return copy.words[4] += 5; }

KEEP double sum(int count, ...) {
  va_list list;
  va_start(list, count);
  double total = va_arg(list, double) + va_arg(list, struct Large).words[4];
  total += va_arg(list, struct Pair).c;
  total += *va_arg(list, int *);
  va_end(list);
  return total + count;
}

KEEP void fill(char *bytes, int count) { __builtin_memset(bytes, 7, count); }
KEEP int plus_one(int x) { return x + 1; }

/* Its accesses are too far from the stack pointer, so a11 serves as the scratch register. */
KEEP int far_frame(int a, int b, int c, int d, long long on_stack) {
  volatile char far[70000];
  far[69999] = a;
  far[0] = on_stack;
  return plus_one(far[69999] + far[0]);
}

KEEP int growing_frame(int count) {
  volatile short far[40000];
  char *bytes = __builtin_alloca(count);
  far[39999] = count;
  fill(bytes, count);
  return far_frame(1, 2, 3, 4, 5) + bytes[count - 1] + far[39999];
}

KEEP void *caller(void) {
  volatile char far[70000];
  far[69999] = 0;
  return __builtin_return_address(0);
}

KEEP int apply(int (*function)(int)) { return function(2); }

/* Deeper than the board has contexts for, unless these are jumps. */
KEEP int is_odd(int n);
KEEP int is_even(int n) { return n == 0 ? 1 : is_odd(n - 1); }
KEEP int is_odd(int n) { return n == 0 ? 0 : is_even(n - 1); }

KEEP void jump_back(void **buffer, int depth) {
  if (depth == 0)
    __builtin_longjmp(buffer, 1);
  jump_back(buffer, depth - 1);
  seen[0]++;
}

KEEP int unwinds(int kept) {
  void *buffer[5];
  if (!__builtin_setjmp(buffer))
    jump_back(buffer, 9);
  return kept;
}

int main(void) {
  struct Pair pair = {1, 2, 3};
  struct Large original = {{1, 2, 3, 4, 5}};
  int ten = 10;

  CHECK(fills_the_gap(4, 0x700000006, 5, (char *)44, 8) == 0x200000001);
  CHECK(seen[D4] == 4 && seen[D5] == 5 && seen[D6] == 6 && seen[D7] == 7 && seen[A4] == 44 && seen[STACK] == 8);
  CHECK(pairs(-1, pair, pair, 1.0f) == seen);
  CHECK(seen[D4] == -1u && seen[D5] == 0x3f800000 && seen[D6] == 0x20001 && (short)seen[D7] == 3 && seen[STACK] == 0x20001);
  CHECK(unnamed(4, 5, 0x700000006, (char *)8).c == 2);
  CHECK(seen[D4] == 4 && seen[STACK] == 5 && seen[STACK + 1] == 6 && seen[STACK + 2] == 7 && seen[STACK + 3] == 8);
  large(original, 4);
  CHECK(seen[A5] == (unsigned)&original && seen[D4] == 4);

  CHECK(changes_its_copy(original) == 10 && original.words[4] == 5);
  CHECK(sum(1, 0.5, original, pair, &ten) == 19.5);
  CHECK(growing_frame(100) == 114);
  CHECK((unsigned)caller() - (unsigned)main < 4096);
  int add_ten(int x) { return x + ten; }
  CHECK(apply(add_ten) == 12);
  CHECK(unwinds(42) == 42);
#ifdef __OPTIMIZE__
  CHECK(is_even(20000));
#endif
}
