/* { dg-do compile } */
/* { dg-options "-std=c99 -pedantic-errors" } */
_Alignas(8) int aligned; /* { dg-error "'_Alignas' before C11" } */
int none[0]; /* { dg-error "zero-size array" } */
int empty[1] = {}; /* { dg-error "before C23" } */
int overflow = 2147483647 + 1; /* { dg-error "overflow in constant expression" } */
/* { dg-warning "integer overflow" "" { target *-*-* } .-1 } */
enum { FOLDED = (int)(1.0 + 1.0) }; /* { dg-error "not an integer constant expression" } */

int f(void *p) {
    p++; /* { dg-error "'void .' used in arithmetic" } */
    (void)__extension__({ 1; });
    return ({ 1; }); /* { dg-error "braced-groups" } */
}
