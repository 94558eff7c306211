#include <string.h>
#define CHECK(condition) if (!(condition)) return __LINE__

struct entry { char name[6]; int bits : 4; const char *text; short more[3]; };
static struct entry fixed = {"ab", -2, "text" + 1, {[2] = 9}};
int *inner = (int[]){4, 5} + 1;
extern struct entry other_name __attribute__((alias("fixed")));

__attribute__((noipa)) int build(int n) {
  struct entry e = {.more[1] = n, .name = "xy", .bits = n};
  short table[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, -13};
  char exact[2] = "hi";
  int calls = 0, same[3] = {[0 ... 2] = ++calls};
  CHECK(calls == 1 && same[0] == 1 && same[2] == 1);
  CHECK(!memcmp(e.name, "xy\0\0\0", 6) && e.bits == n && !e.text && !e.more[0] && e.more[1] == n && !e.more[2]);
  CHECK(table[12] == -13 && table[15] == 0 && exact[1] == 'i');
  memset(&e, -1, sizeof e);
  memset(table, -1, sizeof table);
  return table[n] + e.more[n] + 2;
}

int main(void) {
  CHECK(fixed.name[1] == 'b' && fixed.bits == -2 && *fixed.text == 'e' && other_name.more[2] == 9 && *inner == 5);
  return build(1) || build(2);
}
