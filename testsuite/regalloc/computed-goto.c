/* Values that differ on the edges of a computed goto, into labels that are also reached directly. */
/* { dg-do run } */
/* { dg-levels -O0 -O2 -Os } */

__attribute__((noipa)) long twice(long x) { return x * 2; }

__attribute__((noipa)) long run(const unsigned char *code, long a, long b) {
  static const void *const handlers[] = {&&stop, &&add, &&swap, &&twice_then_add, &&swap_then_stop};
  goto *handlers[*code++];
twice_then_add:
  b = twice(b);
add:
  a += b;
  goto *handlers[*code++];
swap: {
  long t = a;
  a = b;
  b = t;
  goto *handlers[*code++];
}
swap_then_stop: {
  long t = a;
  a = b;
  b = t;
}
stop:
  return a * 100 + b;
}

int main(void) {
  return run((const unsigned char[]){1, 2, 3, 0}, 1, 2) != 806 || run((const unsigned char[]){3, 1, 4}, 1, 2) != 409;
}
