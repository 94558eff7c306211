#include <stdarg.h>
#define CHECK(condition) if (!(condition)) return __LINE__
#define OPAQUE __attribute__((noipa))

struct odd { char bytes[7]; };
struct pair { float real; int whole; };
struct big { long words[5]; };
struct empty {};

OPAQUE struct odd reverse(struct odd in) {
  struct odd out;
  for (int i = 0; i < 7; i++) out.bytes[i] = in.bytes[6 - i];
  return out;
}

OPAQUE struct pair swap(struct empty nothing, struct pair p) { return (struct pair){p.whole, p.real}; }

OPAQUE struct big bump(struct big b) {
  b.words[4]++;
  return b;
}

OPAQUE long sum(int first, ...) {
  va_list list, again;
  va_start(list, first);
  long total = first + va_arg(list, long double);
  va_copy(again, list);
  total += va_arg(list, struct odd).bytes[6];
  total += va_arg(list, struct big).words[4];
  total += va_arg(list, struct pair).real;
  total += va_arg(list, double);
  total += va_arg(again, struct odd).bytes[0];
  va_end(again);
  va_end(list);
  return total;
}

int main(void) {
  struct odd odd = reverse((struct odd){"abcdefg"});
  CHECK(odd.bytes[0] == 'g' && odd.bytes[4] == 'c' && odd.bytes[6] == 'a');
  struct pair pair = swap((struct empty){}, (struct pair){2.5f, 7});
  CHECK(pair.real == 7 && pair.whole == 2);
  struct big big = {{[4] = 40}};
  CHECK(bump(big).words[4] == 41 && big.words[4] == 40);
  big = bump(bump(big));
  CHECK((big.words[0] ? bump(big) : big).words[4] == 42);
  CHECK(sum(1, 2.0L, odd, big, pair, 4.0) == 1 + 2 + 'a' + 42 + 7 + 4 + 'g');
  return 0;
}
