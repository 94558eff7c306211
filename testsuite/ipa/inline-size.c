/* A body that pays in a loop is not copied when optimizing for size.  */
/* { dg-options "" } */
/* { dg-levels -O2 -Os } */
/* { dg-final { scan-assembler-not {\mcall\M} { target { any-opts -O2 } } } } */
/* { dg-final { scan-assembler-times {\mcall\tmix} 2 { target { any-opts -Os } } } } */

unsigned mix(unsigned h, unsigned x) {
  h ^= x, h *= 2654435761u, h ^= h >> 15, h += x << 3, h *= 2246822519u, h ^= h >> 13, h -= x >> 5;
  return h ^ h >> 16;
}

unsigned hash(const unsigned *p, int n) {
  unsigned h = 0;
  while (n--) h = mix(mix(h, p[0]), p[1]), p += 2;
  return h;
}
