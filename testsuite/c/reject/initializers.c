/* { dg-do compile } */
struct point { int x, y; };
struct text { int length; char bytes[]; };
int variable;

int copy = variable; /* { dg-error "not constant" } */
short narrow = (long)&variable; /* { dg-error "not constant" } */
int beyond[2] = { [2] = 1 }; /* { dg-error "exceeds array bounds" } */
int excess[2] = { 1, 2, 3 }; /* { dg-warning "excess elements" } */
int scalar[2] = 1; /* { dg-error "invalid initializer" } */
int wide[] = "narrow"; /* { dg-error "cannot initialize array of 'int'" } */
char tight[2] = "ab", spilt[2] = "abc"; /* { dg-warning "too long" } */
struct point named = { .z = 1 }; /* { dg-error "no member named 'z'" } */
struct point indexed = { [0] = 1 }; /* { dg-error "array index in non-array" } */
struct text many[] = { { 1, "a" } }; /* { dg-error "nested context" } */
char vast[] = { [0 ... 1 << 30] = 1 }; /* { dg-error "stand for more than" } */

void f(int n) {
    static int *local = &n; /* { dg-error "not constant" } */
    int sized[n] = { 1 }; /* { dg-error "variable-sized object" } */
    struct text automatic = { 1, "a" }; /* { dg-error "non-static initialization of a flexible" } */
}
