static inline __attribute__((always_inline)) int choose(int x) {
  static void *const labels[] = {&&one, &&two};
  goto *labels[x];
one: return 1;
two: return 2;
}

int f(int x) { return choose(x); } /* { dg-error "inlining failed.*address of a label" } */
