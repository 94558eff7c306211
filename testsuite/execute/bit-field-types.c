/* The values are those of GCC 14. */
#define check(condition) ((condition) ? (void)0 : __builtin_abort())
#define KIND(x) _Generic(x, _Bool: 1, signed char: 2, unsigned char: 3, short: 4, int: 5, unsigned: 6, long long: 7, default: 0)
#define OFFSET(object, member) ((char *)&object.member - (char *)&object)

struct {
  int narrow : 3, byte : 8, half : 16, whole : 32;
  unsigned flag : 1;
  _Bool truth : 1;
  unsigned long long word : 32;
  long long wide : 40, full : 64;
} fields;

_Static_assert(KIND(fields.narrow) == 0 && KIND(fields.flag) == 0 && KIND(fields.wide) == 0 && KIND(fields.wide + 1) == 0, "");
_Static_assert(KIND(fields.byte) == 2 && KIND(fields.half) == 4 && KIND(fields.word) == 6, "");
_Static_assert(KIND(fields.whole) == 5 && KIND(fields.truth) == 1 && KIND(fields.full) == 7, "");
_Static_assert(KIND(fields.narrow = 1) == 0 && KIND(+fields.narrow) == 5 && KIND((int)fields.narrow) == 5, "");
_Static_assert(KIND(1 ? fields.narrow : 0) == 5 && KIND(fields.narrow + 0) == 5 && KIND(fields.narrow << 0) == 5, "");

__attribute__((noipa)) void after_an_array(int length, int first, int second, int third, int size) {
  struct {
    char array[length];
    int a : 3, b : 7;
    char first;
    short c : 9, d : 9;
    unsigned e : 30;
    char second;
    int f : 2, : 0, g : 5;
    char third;
    int h : 17;
  } s;
  check(OFFSET(s, first) == first && OFFSET(s, second) == second && OFFSET(s, third) == third && sizeof s == size);
  __builtin_memset(&s, 0x55, sizeof s);
  s.h = -65000, s.g = 11, s.f = -2, s.e = 0x2bcdef01, s.d = -200, s.c = 255, s.b = -33, s.a = 3;
  __asm__("" : : "r"(&s) : "memory");
  check(s.a == 3 && s.b == -33 && s.c == 255 && s.d == -200 && s.e == 0x2bcdef01 && s.f == -2 && s.g == 11 && s.h == -65000);
  check(s.array[length - 1] == 0x55 && s.first == 0x55 && s.second == 0x55 && s.third == 0x55);
}

int main(void) {
  after_an_array(1, 3, 10, 13, 20);
  after_an_array(2, 4, 11, 17, 24);
  after_an_array(7, 9, 16, 21, 28);
}
