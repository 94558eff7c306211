/* Without optimization one scan serves for values that outlive a call, a branch or a loop; too many take the long way. */
/* { dg-do run } */
/* { dg-options "-O0 -fchecking -fdump-rtl-regalloc-details" } */

int total;

int next(int step) { return total += step; }
double half(double x) { return x / 2; }
int pick(int a, int b, int c) { return a * 100 + b * 10 + c; }

/* The loop's own temporaries come after the last mention of `i` and `sum` within it, and before their next one. */
int round_a_loop(int n) {
  register int sum = 0;
  for (register int i = 0; i < n; next(n * n + (n ^ 5)))
    sum += ++i;
  return sum;
}

int over_a_loop(int a, int n) {
  return a * 3 + ({ int sum = 0; while (n) sum += n-- * a; sum; });
}

#define TWO(x) ((a + x) * 3 + (a * x
#define EIGHT(x) TWO(x) + TWO(x + 1) + TWO(x + 2) + TWO(x + 3)
#define CLOSE ))))))))

int crowded(int a) { return EIGHT(1) + EIGHT(5) + EIGHT(9) + next(0) * 0 CLOSE CLOSE CLOSE; }

int main(void) {
  int one = 1, two = 2;
  double four = 4;
  if (pick(one + two, next(two), one > two ? next(7) : two * two) != 324) return 1;
  if (four * 3 + half(four + 1) != 14.5) return 2;
  if (round_a_loop(4) != 10) return 3;
  if (over_a_loop(2, 3) != 18) return 4;
  if (crowded(2) != 444) return 5;
  return 0;
}

/* { dg-final { scan-rtl-dump {: s\d+ from i\d+ to i\d+; set at 32:} "regalloc" } } */
/* { dg-final { scan-rtl-dump {else frame\+\d+; set at 27:} "regalloc" } } */
