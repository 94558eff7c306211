/* { dg-additional-options "-fdump-ipa-inline" } */

extern void work(int);
#define TEN(x) work(x), work(x + 1), work(x + 2), work(x + 3), work(x + 4), work(x + 5), work(x + 6), work(x + 7), work(x + 8), work(x + 9)
#define LARGE(x) TEN(x), TEN(x + 10), TEN(x + 20), TEN(x + 30), TEN(x + 40), TEN(x + 50)

static void once(int x) { LARGE(x); }
static void shared(int x) { LARGE(x * 2); }
void mostly_dead(int slow, int x) { if (slow) LARGE(x * 3); else work(x); }
static __attribute__((noinline)) void refused(int x) { work(x); }

void f(int x) { once(x), shared(x), mostly_dead(0, x), refused(x); }
void g(int x) { shared(x), mostly_dead(x, x); }

/* { dg-final { scan-ipa-dump "inlining once into f" inline } } */
/* { dg-final { scan-assembler-not "once:" } } */
/* { dg-final { scan-ipa-dump "inlining mostly_dead into f" inline } } */
/* { dg-final { scan-ipa-dump-not "inlining (shared|refused|mostly_dead into g)" inline } } */
