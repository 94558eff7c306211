/* An unused call goes only if it surely returns and does nothing else.  */

#define OUT_OF_LINE __attribute__((noinline))
int global;
volatile int device;

OUT_OF_LINE int computes(int x) { return x * x; }
OUT_OF_LINE int reads(int *p) { return *p + computes(global); }
OUT_OF_LINE int writes(int *p) { return ++*p; }
OUT_OF_LINE int polls(void) { return device; }
OUT_OF_LINE int spins(int x) { for (;;) if (x) return 1; }
__attribute__((noipa)) int opaque(int x) { return x; }

int f(int *p) { reads(p), writes(p), polls(), spins(*p), opaque(1); return 0; }

/* { dg-final { scan-assembler-not {call\treads} } } */
/* { dg-final { scan-assembler-times {call\t(writes|polls|spins|opaque)} 4 } } */
