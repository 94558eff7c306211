/* What C90 allows and later standards do not. */
/* { dg-do compile } */
/* { dg-options "-std=c90 -pedantic-errors" } */
static counter;
int inline, restrict, typeof;

add(left, right) float right; { return left + right + undeclared(counter); }
nothing() { return; }

/* Before C99 an `if` is no block, so the enumerator outlives it. */
scope() { if (sizeof(enum { INNER })) {} return INNER; }

__extension__ typedef long long wide;
