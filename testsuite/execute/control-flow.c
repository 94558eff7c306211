#include <setjmp.h>
#define CHECK(condition) if (!(condition)) return __LINE__

int trace;
void note(int *digit) { trace = trace * 10 + *digit; }

int leave(int early) {
  for (int outer __attribute__((cleanup(note))) = 1;;) {
    int inner __attribute__((cleanup(note))) = 2;
    if (early) return trace;
    break;
  }
  return -1;
}

int classify(unsigned value) {
  switch (value) {
    case 0 ... 9: return 1;
    case 0x7ffffff0 ... 0x8000000f: return 2;
    if (0) { case 0xffffffff: return 3; }
  }
  return 0;
}

int interpret(const char *code) {
  static void *const operations[] = {&&stop, &&increment, &&twice};
  int value = 0;
  goto *operations[(int)*code++];
increment:
  value++;
  goto *operations[(int)*code++];
twice:
  value *= 2;
  goto *operations[(int)*code++];
stop:
  return value;
}

/* Overflows the stack unless each round frees its array. */
int churn(int length) {
  int rounds = 0;
again: {
    volatile char rows[length][length];
    rows[length - 1][1] = sizeof rows[0] == length;
    if ((rounds += rows[length - 1][1]) < 1000) goto again;
  }
  return rounds;
}

jmp_buf escape;
void bail(void) { longjmp(escape, 5); }

int main(void) {
  CHECK(leave(1) == 0 && trace == 21 && leave(0) == -1 && trace == 2121);
  CHECK(classify(9) == 1 && classify(10) == 0 && classify(0x7fffffff) == 2 && classify(0x80000000) == 2);
  CHECK(classify(-1) == 3 && classify(0x80000010) == 0);
  CHECK(interpret("\1\2\1\2") == 6 && churn(500) == 1000);
  CHECK(({ int t = trace; if (t) goto skip; t = 0; skip: t; }) == 2121 && (trace ?: 1) == 2121);
  int kept = trace;
  if (!setjmp(escape)) bail();
  CHECK(kept == 2121);
  return 0;
}
