/* More of what plain C becomes, and where the two drafts differ.  */
/* { dg-do assemble } */
/* { dg-levels -march=rv32imcp -mcpu=e906p } */
/* { dg-options "-O2 -fno-asynchronous-unwind-tables" } */
#include <riscv-dsp.h>

int smaller (int a, int b) { return a < b ? a : b; }
unsigned mix (unsigned a, unsigned b, unsigned m) { return (a & m) | (b & ~m); }
/* { dg-final { scan-assembler {\nsmaller:\s+min\t.*\nmix:\s+cmix\t} { target { any-opts -march=rv32imcp } } } } */
/* { dg-final { scan-assembler {\nsmaller:\s+minw\t.*\nmix:\s+bpick\t} { target { any-opts -mcpu=e906p } } } } */

int by_name (int a, int b) { return __rv_maxw (a, b); }
/* { dg-final { scan-assembler {\nby_name:\s+maxw\t} } } */

int clamped (int a, int b)
{
  long long difference = (long long) a - b;
  return difference > INT32_MAX ? INT32_MAX : difference < INT32_MIN ? INT32_MIN : difference;
}
/* { dg-final { scan-assembler {\nclamped:\s+ksubw\t} } } */

int bottoms (int a, int b) { return (short) a * (short) b; }
int tops (int a, int b) { return (a >> 16) * (b >> 16); }
int deduct (int sum, int a, int b) { return sum - a * b; }
/* { dg-final { scan-assembler {\nbottoms:\s+smbb16\t.*\ntops:\s+smtt16\t.*\ndeduct:\s+msubr32\t} } } */

int64_t sum (int64_t a, int64_t b) { return a + b; }
int64_t difference (int64_t a, int64_t b) { return a - b; }
int64_t product (int a, int b) { return (int64_t) a * b; }
uint64_t unsigned_product (unsigned a, unsigned b) { return (uint64_t) a * b; }
uint64_t accumulate (uint64_t total, unsigned a, unsigned b) { return total + (uint64_t) a * b; }
/* { dg-final { scan-assembler {\nsum:\s+add64\ta0,a[02],a[02]\n.*\ndifference:\s+sub64\ta0,a0,a2\n} } } */
/* { dg-final { scan-assembler {\nproduct:\s+mulsr64\t.*\nunsigned_product:\s+mulr64\t.*\naccumulate:\s+umar64\t} } } */

int zeros (unsigned x) { return __builtin_clz (x); }
int signs (int x) { return __builtin_clrsb (x); }
/* { dg-final { scan-assembler {\nzeros:\s+clz\t} { target { any-opts -march=rv32imcp } } } } */
/* { dg-final { scan-assembler {\nsigns:\s+clrs32\t} } } */

int8x4_t below (int8x4_t a, int8x4_t b) { return a < b; }
int16x2_t signed_lanes (int16x2_t a, int16x2_t b) { return __rv_v_sadd16 (a, b); }
uint16x2_t unsigned_lanes (uint16x2_t a, uint16x2_t b) { return __rv_v_uadd16 (a, b); }
/* { dg-final { scan-assembler {\nbelow:\s+scmplt8\t.*\nsigned_lanes:\s+add16\t.*\nunsigned_lanes:\s+add16\t} } } */

unsigned immediate (unsigned x) { return __rv_sll16 (x, 3); }
/* { dg-final { scan-assembler {\nimmediate:\s+slli16\ta0,a0,3\n} } } */
