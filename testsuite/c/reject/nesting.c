/* { dg-do compile } */
#define TEN(x) x x x x x x x x x x
int deep = TEN(TEN(TEN(TEN(~~)))) 0; /* { dg-error "nested more than 10000 levels" } */
