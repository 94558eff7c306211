/* What -pedantic says of C90 code, and where __extension__ silences it. */
/* { dg-do compile } */
/* { dg-options "-std=gnu89 -pedantic" } */
#define LIST(...) __VA_ARGS__ /* { dg-warning {-Wvariadic-macros} } */
#define ONE(x) x
long long wide; /* { dg-warning {-Wlong-long} } */
__extension__ long long excused;
int none[0]; /* { dg-warning {-Wpedantic} } */
int one[1];
void *after(void *p) { return p + 1; } /* { dg-warning {-Wpointer-arith} } */
char *next(char *p) { return p + 1; }
void main(void) {} /* { dg-warning {-Wmain} } */

_Bool since_c99; /* { dg-warning "before C99" } */
_Static_assert(1, ""); /* { dg-warning "before C11" } */
[[maybe_unused]] int since_c23; /* { dg-warning "before C23" } */
