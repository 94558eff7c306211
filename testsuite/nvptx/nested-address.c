/* { dg-do compile } */

void take(int (*)(void));

void outer(int x) {
  int inner(void) { return x; }
  take(inner); /* { dg-error "nested function" } */
}
