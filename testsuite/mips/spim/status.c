/* { dg-shouldfail "the assertion fails" } */
#include <assert.h>

int main(void) { assert(1 + 1 == 3); }

/* { dg-output {status\.c:4: assertion failed: 1 \+ 1 == 3\n} } */
