/* Every way of passing an argument or a result. */
#include <assert.h>
#include <stdarg.h>

#define SEPARATE __attribute__((noipa))

struct mixed { char c; double d; short s; };
struct bytes { char text[7]; };
struct __attribute__((packed)) packed { char c; long l; };
struct huge { long words[600]; };

SEPARATE int narrow(signed char a, unsigned short b, _Bool c) { return a + b + c; }
SEPARATE signed char low_byte(int x) { return x; }
SEPARATE __int128 wide(char shift, __int128 x) { return x << shift; }
SEPARATE struct mixed swap(struct mixed m, struct mixed n) { return (struct mixed){n.s, m.d + n.d, m.c}; }
SEPARATE struct bytes mark(struct bytes b, struct packed p) { b.text[p.c] = p.l; return b; }
SEPARATE struct huge bump(struct huge h) { h.words[599]++; return h; }

SEPARATE double total(int count, ...) {
  va_list list;
  va_start(list, count);
  double sum = va_arg(list, int);
  sum += va_arg(list, double);
  sum += va_arg(list, struct bytes).text[6];
  sum += va_arg(list, int);
  sum += va_arg(list, struct mixed).d;
  sum += (long)(va_arg(list, __int128) >> 64);
  va_end(list);
  return sum * count;
}

SEPARATE int on_stack(int count) {
  int values[count];
  for (int i = 0; i < count; i++)
    values[i] = i;
  return count == 1 ? 0 : on_stack(count - 1) + values[count - 1];
}

SEPARATE int nested_total(int outer) {
  SEPARATE int inner(int count, ...) {
    va_list list;
    va_start(list, count);
    int sum = outer;
    while (count--)
      sum += va_arg(list, int);
    va_end(list);
    return sum;
  }
  return 1000 * inner(0) + inner(2, 20, 300);
}

int (*volatile indirect)(signed char, unsigned short, _Bool) = narrow;
struct huge huge;

int main(void) {
  assert(indirect(-3, 65535, 1) == 65533 && low_byte(0x180) == -128);
  assert(wide(100, -3) == -((__int128)3 << 100));
  struct mixed m = swap((struct mixed){1, 2.5, 3}, (struct mixed){4, 5, 6});
  assert(m.c == 6 && m.d == 7.5 && m.s == 1);
  struct bytes b = mark((struct bytes){"abcdef"}, (struct packed){6, 0x109});
  assert(b.text[0] == 'a' && b.text[6] == 9);
  assert(bump(huge).words[599] == 1 && huge.words[599] == 0);
  assert(total(2, 1, 0.25, b, 100, m, (__int128)1000 << 64) == 2 * 1117.75);
  assert(on_stack(5) == 10);
  assert(nested_total(1) == 1321);
}
