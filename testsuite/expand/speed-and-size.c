/* Where expand chooses by price, by length or by the goal.  */
/* { dg-levels -O2 -Os } */

long times_nine (long x) { return x * 9; }
long times_many (long x) { return x * 0x2d5; }
/* { dg-final { scan-assembler {times_nine:[^:]*\tslli\t\w+,a0,3\n} { target { any-opts -O2 } } } } */
/* { dg-final { scan-assembler {times_many:[^:]*\tmul\t} } } */

unsigned long eighth (unsigned long x) { return x / 8; }
unsigned long tenth (unsigned long x) { return x / 10; }
/* { dg-final { scan-assembler {\tsrli\ta0,a0,3\n} } } */
/* { dg-final { scan-assembler-times {\tmulhu\t} 1 { target { any-opts -O2 } } } } */
/* { dg-final { scan-assembler-times {\tdivu\t} 1 { target { any-opts -Os } } } } */

struct five { long words[5]; };
struct kilobyte { long words[128]; };
struct more { long words[129]; };
void copy_five (struct five *to, struct five *from) { *to = *from; }
void copy_kilobyte (struct kilobyte *to, struct kilobyte *from) { *to = *from; }
void copy_more (struct more *to, struct more *from) { *to = *from; }
/* { dg-final { scan-assembler-times {\tmemcpy} 1 { target { any-opts -O2 } } } } */
/* { dg-final { scan-assembler {copy_more:[^:]*\tmemcpy} } } */
/* { dg-final { scan-assembler-times {\tmemcpy} 3 { target { any-opts -Os } } } } */

double root (double x) { return __builtin_sqrt (x); }
/* { dg-final { scan-assembler {\tfsqrt\.d\t.*\t(call|tail)\tsqrt} { target { any-opts -O2 } } } } */
/* { dg-final { scan-assembler-not {\tfsqrt} { target { any-opts -Os } } } } */
