#define CHECK(condition) if (!(condition)) return __LINE__

struct big { long words[4]; };

__attribute__((noipa)) int apply(int (*function)(int), int argument) { return function(argument); }

int capture(int length, struct big big) {
  int total = 0, squares[length];
  void fill(int i) {
    int inner(void) { return squares[i] = i * i + big.words[3]; }
    total += inner();
    if (i + 1 < sizeof squares / sizeof *squares) fill(i + 1);
  }
  int add_total(int value) { return value + total; }
  int indirectly(void) { return apply(add_total, squares[2]); }
  fill(0);
  return indirectly();
}

int search(int limit) {
  __label__ found;
  int tries = 0, seen[limit];
  int check(int value) {
    if (value == 3) goto found;
    return value;
  }
  for (; tries < limit; tries++) seen[tries] = apply(check, tries);
  return -1;
found:
  return apply(check, 10) * tries + seen[2];
}

void *buffer[5];
__attribute__((noipa)) void jump(void) { __builtin_longjmp(buffer, 1); }

int main(void) {
  CHECK(capture(4, (struct big){{[3] = 1}}) == 18 + 5 && search(2) == -1 && search(9) == 32);
  int changed = 1;
  if (__builtin_setjmp(buffer)) return changed;
  changed = 0;
  jump();
  return 1;
}
