/* Each inlined copy of a function has labels of its own, unless a static variable holds one.  */
/* { dg-do run } */

static inline void *place(int *counter) {
here:
  ++*counter;
  return &&here;
}

static inline void *shared_place(int *counter) {
  static void *const saved = &&here;
here:
  ++*counter;
  return saved == &&here ? saved : 0;
}

int count;
__attribute__((noipa)) void *first(void) { return place(&count); }
__attribute__((noipa)) void *second(void) { return place(&count); }

int main(void) {
  void *shared = shared_place(&count);
  return first() == second() || !shared || shared != shared_place(&count) || count != 4;
}
