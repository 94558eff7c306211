#include <string.h>
#define CHECK(condition) if (!(condition)) return __LINE__

struct mixed { char before; int low : 3; unsigned middle : 11; _Bool flag : 1; char after; long long wide : 40; };
struct __attribute__((packed)) tight { unsigned char first : 3; long long crossing : 61; int last : 20; };
struct wrapping { unsigned long long count : 33; };

volatile int minus_three = -3;

int main(void) {
  struct mixed m;
  memset(&m, 0x55, sizeof m);
  m.low = minus_three;
  CHECK((m.middle = 0xffff) == 0x7ff);
  m.flag = 2;
  m.wide = minus_three * (1LL << 36);
  CHECK(m.before == 0x55 && m.low == -3 && m.middle == 0x7ff && m.flag == 1 && m.after == 0x55);
  CHECK(m.wide == -3 * (1LL << 36));
  CHECK(m.middle++ == 0x7ff && m.middle == 0 && (m.low -= 2) == 3);

  struct tight t = {5, minus_three * 0x123456789abcdeLL, minus_three};
  CHECK(t.first == 5 && t.crossing == -3 * 0x123456789abcdeLL && t.last == -3);
  t.crossing = -1;
  CHECK(t.first == 5 && t.crossing == -1 && t.last == -3);

  struct wrapping w = {1ULL << 32};
  CHECK(w.count + w.count == 0);
  return 0;
}
