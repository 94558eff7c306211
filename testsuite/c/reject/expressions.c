/* { dg-do compile } */
struct s { int member; const int fixed; unsigned bit : 1; } s, make(void);
struct opaque *opaque;
void nothing(void), two(int, char *);

void f(int i, int *p, float x, const int c) {
    register int r = 0;
    int array[2];
    i + 1 = 2; /* { dg-error "lvalue required" } */
    c++; /* { dg-error "read-only variable 'c'" } */
    s = make(); /* { dg-error "read-only" } */
    array = p; /* { dg-error "array type" } */
    make().member = 1; /* { dg-error "lvalue required" } */
    p = &s.bit; /* { dg-error "address of bit-field 'bit'" } */
    p = &r; /* { dg-error "address of register variable 'r'" } */
    i = *i; /* { dg-error "invalid type argument of unary" } */
    i = x % 2; /* { dg-error "invalid operands to binary %" } */
    p = p + p; /* { dg-error "invalid operands to binary" } */
    opaque++; /* { dg-error "incomplete type 'struct opaque'" } */
    i = array[x]; /* { dg-error "subscript is not an integer" } */
    i = nothing(); /* { dg-error "void value not ignored" } */
    i = s; /* { dg-error "incompatible types in assignment to 'int' from 'struct s'" } */
    p = i; /* { dg-error "makes pointer from integer" } */
    p = &x; /* { dg-error "incompatible pointer type" } */
    p = &c; /* { dg-warning "discards 'const' qualifier" } */
    x = (float)p; /* { dg-error "cannot convert" } */
    i = i ? s : 1; /* { dg-error "type mismatch in conditional" } */
    i = sizeof *opaque; /* { dg-error "'sizeof' to incomplete type" } */
    i = _Generic(x, int: 1); /* { dg-error "not compatible with any association" } */
    two(1); /* { dg-error "too few arguments to function 'two'" } */
    two(1, 0, 2); /* { dg-error "too many arguments" } */
    i(); /* { dg-error "called object is not a function" } */
    if (s) {} /* { dg-error "where scalar is required" } */
    i = 09; /* { dg-error "invalid digit" } */
    i = 1lul; /* { dg-error "invalid suffix" } */
    __builtin_prefetch(p, 2); /* { dg-error "argument 2 of '__builtin_prefetch' cannot be 2" } */
    __builtin_isnan(i); /* { dg-error "invalid argument types" } */
}
