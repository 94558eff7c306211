/* Old code that is an error unless -fpermissive is given, each beside its modern form. */
/* { dg-do compile } */
/* { dg-options "-fpermissive" } */
static untyped; /* { dg-warning {-Wimplicit-int} } */
static unsigned typed;
void named(first, second); /* { dg-warning {-Wdeclaration-missing-parameter-type} } */
void declared(int first, int second);

void f(int *p, long *q, void *any) {
    unknown(); /* { dg-warning {-Wimplicit-function-declaration} } */
    declared(1, 2);
    p = q; /* { dg-warning {-Wincompatible-pointer-types} } */
    p = any;
    p = 4; /* { dg-warning {-Wint-conversion} } */
    p = 0;
    if (q) return 1; /* { dg-warning {-Wreturn-mismatch} } */
    return;
}
