/* A function's own options hold for it, also where it is inlined.  */
/* { dg-do run } */
/* { dg-options "-O2" } */

int number;
int *as_int = &number;
float *as_float = (float *)&number;
volatile int largest = 0x7fffffff;

__attribute__((optimize("no-strict-aliasing"))) static void clear(void) { *as_float = 0; }
__attribute__((optimize("-fwrapv"))) static int grows(int x) { return x + 1 > x; }

#pragma GCC push_options
#pragma GCC optimize("O0")
static int is_folded(void) { int known = 3; return __builtin_constant_p(known); }
#pragma GCC pop_options
static int is_folded_again(void) { int known = 3; return __builtin_constant_p(known); }

__attribute__((optimize("O2", "rounding-math"), noinline)) double third(void) { return 1.0 / 3.0; }
__attribute__((optimize("common"))) void unchanged(void) {} /* { dg-warning "bad option 'common'" } */

int main(void) {
  *as_int = 1;
  clear();
  if (*as_int != 0) return 1;
  if (grows(largest)) return 2;
  if (is_folded() || !is_folded_again()) return 3;
  asm volatile("fsrmi 3" ::: "memory");
  return third() > 0x1.5555555555555p-2 ? 0 : 4;
}
