/* Initializers that hold addresses, block operations, and inline assembly. */
#include <assert.h>
#include <string.h>

extern int later[3];
int *forward = &later[2];
int later[3] = {1, 2, 3};
struct __attribute__((packed)) { char tag; int *place; const char *text; } unaligned = {7, later + 1, "text"};

volatile size_t zero = 0, five = 5;

int main(void) {
  assert(*forward == 3 && *unaligned.place == 2 && unaligned.tag == 7 && strcmp(unaligned.text, "text") == 0);

  char text[] = "abcdefgh";
  assert(memmove(text + 2, text, five) == text + 2 && strcmp(text, "ababcdeh") == 0);
  memmove(text, text + 3, five);
  memset(text + 6, 'x', zero);
  assert(strcmp(text, "bcdehdeh") == 0);
  memset(text + 1, 'x', five);
  assert(memcmp(text, "bxxxxxeh", 9) == 0 && strlen(text) == 8);

  struct { short halves[100]; } first = {{[99] = -1}}, second;
  first.halves[five] = 9;
  second = first;
  assert(second.halves[five] == 9 && second.halves[five + 94] == -1 && second.halves[zero] == 0);

  int sum = five;
  short half = sum + 1;
  double scaled;
  asm("add.s32 %0, %0, %1;" : "+r"(sum) : "n"(10));
  asm("shl.b16 %0, %0, 2;" : "+h"(half));
  asm("cvt.f64.f32 %0, %1;" : "=d"(scaled) : "f"(1.5f));
  assert(sum == 15 && half == 24 && scaled == 1.5);
}
