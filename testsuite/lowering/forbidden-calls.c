/* { dg-options "-O2" } */
void too_large(void) __attribute__((error("too large")));
void unchecked(void) __attribute__((warning("not checked")));

static inline void check(int size) {
  if (__builtin_constant_p(size) && size > 8) too_large(); /* { dg-bogus "too large" } */
}

void fine(int size) {
  check(4);
  check(size);
}

void warned(void) { unchecked(); } /* { dg-warning "attribute warning: not checked" } */
void refused(void) { too_large(); } /* { dg-error "attribute error: too large" } */
