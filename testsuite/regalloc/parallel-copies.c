/* Phis and argument copies that form cycles, in both banks and with more values than registers. */
/* { dg-do run } */
/* { dg-levels -O0 -O1 -O2 -Os } */

#define OPAQUE __attribute__((noipa))

OPAQUE long digits(long a, long b, long c, long d) { return ((a * 10 + b) * 10 + c) * 10 + d; }
OPAQUE long rotate(long a, long b, long c, long d) { return digits(b, c, d, a); }
OPAQUE long exchange(long a, long b, long c, long d) { return digits(b, a, d, c); }
OPAQUE long shift(long a, long b, long c) { return digits(7, a, b, c); }
OPAQUE long repeat(long a, long b) { return digits(b, b, a, b); }

OPAQUE double difference(double a, double b) { return a - b; }
OPAQUE double reversed(double a, double b) { return difference(b, a); }

OPAQUE long swap_in_loop(long a, long b, int trips) {
  while (trips--) {
    long t = a;
    a = b;
    b = t;
  }
  return a * 10 + b;
}

OPAQUE long value_before_last(long x, long limit) {
  long before;
  do {
    before = x;
    x = x * 2 + 1;
  } while (x < limit);
  return before;
}

#define EIGHT(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7)
#define FORTY(F) EIGHT(F, 1) EIGHT(F, 2) EIGHT(F, 3) EIGHT(F, 4) EIGHT(F, 5)
#define LOAD(n) unsigned long v##n = *in++;
#define PASS_ON(n) t = v##n, v##n = carry, carry = t;
#define STORE(n) *out++ = v##n;

OPAQUE void rotate_forty(const unsigned long *in, unsigned long *out, int trips) {
  FORTY(LOAD)
  while (trips--) {
    unsigned long carry = v57, t;
    FORTY(PASS_ON)
  }
  FORTY(STORE)
}

int main(void) {
  unsigned long in[40], out[40];
  for (int i = 0; i < 40; i++)
    in[i] = i * 3;
  rotate_forty(in, out, 7);
  for (int i = 0; i < 40; i++)
    if (out[(i + 7) % 40] != in[i])
      return 1;
  if (rotate(1, 2, 3, 4) != 2341 || exchange(1, 2, 3, 4) != 2143 || shift(1, 2, 3) != 7123 || repeat(1, 2) != 2212)
    return 2;
  if (reversed(1, 4) != 3 || swap_in_loop(1, 2, 3) != 21 || swap_in_loop(1, 2, 4) != 12)
    return 3;
  return value_before_last(0, 100) != 63;
}
