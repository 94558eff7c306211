/* Bodies with each kind of control flow, copied with and without constant arguments.  */
/* { dg-do run } */
/* { dg-options "" } */
/* { dg-levels -O0 -O2 } */

#define INLINE static inline __attribute__((always_inline))
volatile int zero = 0;
void exit(int);

INLINE int many_returns(int x) {
  switch (x) {
  case -3: return 1;
  case 0 ... 4: return 2;
  case 9: x++; /* fall through */
  default: return x;
  }
}

INLINE int loop(int n) {
  int a = 0, b = 1;
  while (n--) { int next = a + b; a = b, b = next; }
  return a;
}

/* With `skip`, the first entry of this loop is dead until the second leads back to it.  */
INLINE int two_entries(int skip, int n) {
  int sum = 0;
  if (skip) goto second;
first:
  sum += 10;
second:
  sum += 1;
  if (--n) goto first;
  return sum;
}

INLINE int variable_array(int n) {
  volatile char bytes[n];
  bytes[n - 1] = 3;
  return bytes[n - 1];
}

struct pair { long a, b, c; };
INLINE struct pair swapped(struct pair p) { p.c = p.a, p.a = p.b, p.b = p.c; return p; }
INLINE int never_returns(int status) { exit(status); }

int main(void) {
  if (many_returns(-3) != 1 || many_returns(3) != 2 || many_returns(9) != 10 || many_returns(zero + 9) != 10) return 1;
  if (loop(0) != 0 || loop(10) != 55 || loop(zero + loop(5)) != 5) return 2;
  if (two_entries(1, 3) != 23 || two_entries(0, 3) != 33 || two_entries(!zero, 1) != 1) return 3;
  for (int i = 0; i < 1000; i++)
    if (variable_array(zero + 100000) != 3) return 4;
  struct pair p = {1, 2, 3}, q = swapped(p);
  if (p.a != 1 || p.c != 3 || q.a != 2 || q.b != 1) return 5;
  return never_returns(0) + 6;
}
