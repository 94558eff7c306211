/* These flags take the features of one standard out of -pedantic, and leave the rest. */
/* { dg-do compile } */
/* { dg-options "-std=gnu89 -pedantic -Wno-c90-c99-compat -Wno-c99-c11-compat -Wno-c11-c23-compat" } */
_Bool since_c99;
_Static_assert(1, "");
[[maybe_unused]] int since_c23;
int none[0]; /* { dg-warning {-Wpedantic} } */
int main(void) { return 0; }
