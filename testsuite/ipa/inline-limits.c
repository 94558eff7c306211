/* How much a call may grow its caller depends on the declaration, the place of the call and the level.  */
/* { dg-options "-fdump-ipa-inline" } */
/* { dg-levels -O2 -O3 } */
volatile int device;
#define FOUR device = x, device = x, device = x, device = x
#define BODY FOUR, FOUR, FOUR, FOUR, FOUR, FOUR, FOUR
void plain(int x) { BODY; }
extern inline void declared(int x) { BODY; }
__attribute__((cold)) void complain(void);

void straight(int x) { plain(x), declared(x); }
void looping(int x) { while (x--) plain(x); }
void failing(int x) { if (x) complain(), declared(x); }
/* { dg-final { scan-ipa-dump "inlining declared into straight" inline } } */
/* { dg-final { scan-ipa-dump "inlining plain into looping" inline } } */
/* { dg-final { scan-ipa-dump-not "inlining plain into straight" inline { target { any-opts -O2 } } } } */
/* { dg-final { scan-ipa-dump "inlining plain into straight" inline { target { any-opts -O3 } } } } */
/* { dg-final { scan-ipa-dump-not "into failing" inline } } */
