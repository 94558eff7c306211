/* { dg-do preprocess } */
#define a(x) x x x x x x x x x x x x x x x x
#define b(x) a(a(a(a(x))))
b(b(1)) /* { dg-error "macro expansion makes more than" } */
