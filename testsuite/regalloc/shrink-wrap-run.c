/* The caller's registers and the callee's locals survive every way through a frame that is set up late or in parts. */
/* { dg-do run } */
/* { dg-levels -O2 -Os } */

#define OPAQUE __attribute__((noipa))
#define RARELY(x) __builtin_expect(x, 0)

OPAQUE long next(long x) { return x + 1; }
OPAQUE void store(long *place, long x) { *place = x; }

OPAQUE long two_regions(long a, long b, int way) {
  if (RARELY(way & 1))
    a = next(a) + next(b) + a;
  b += a;
  if (RARELY(way & 2))
    b = next(b) * next(a) + b;
  return a * 1000 + b;
}

OPAQUE long local_outlives_call(long *p, int way) {
  long local;
  if (RARELY(way)) {
    store(&local, 7);
    p = &local;
  }
  return *p;
}

OPAQUE long separate_saves(long x, int way) {
  x = next(x);
  if (RARELY(way & 1))
    for (long i = 0; i < 3; i++)
      x += next(i);
  if (RARELY(way & 2))
    return next(next(x) + next(x) + x);
  return x;
}

int main(void) {
  static const long regions[] = {1003, 6008, 1011, 6071}, saves[] = {2, 8, 9, 27};
  long a = next(10), b = next(20), c = next(30), d = next(40), five = 5;
  for (int way = 0; way < 4; way++) {
    if (two_regions(1, 2, way) != regions[way] || separate_saves(1, way) != saves[way])
      return 1;
    if (local_outlives_call(&five, way) != (way ? 7 : 5))
      return 2;
    a += b, b += c, c += d, d = next(d);
  }
  return a != 446 || b != 395 || c != 201 || d != 45;
}
