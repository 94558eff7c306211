/* Warnings that neither -Wall nor -Wextra turns on. */
/* { dg-do compile } */
/* { dg-options "-Wconversion -Wshadow -Wmissing-prototypes -Wstrict-prototypes -Wold-style-definition -Wcast-qual -Wvla -Wswitch-default" } */
int global, index(const char *, int); /* { dg-warning "conflicting types for built-in function" } */
int vague(); /* { dg-warning "isn't a prototype" } */
void unannounced(void) {} /* { dg-warning {-Wmissing-prototypes} } */
int main(void) { return 0; }
static int old(n) int n; { return n; } /* { dg-warning "old-style function definition" } */

void f(long, double, const char *);
void f(long wide, double real, const char *text) {
    int global, index; /* { dg-warning "'global' shadows a global" } */
    { int wide; } /* { dg-warning "shadows a parameter" } */
    char sized[wide]; /* { dg-warning "variable length array" } */
    index = wide; /* { dg-warning "from 'long int' to 'int' may change value" } */
    index = real; /* { dg-warning "from 'double' to 'int'" } */
    unsigned sign = index; /* { dg-warning "may change the sign" } */
    unsigned char low = wide & 0xff;
    float exact = 0.5;
    (void)(char *)text; /* { dg-warning "cast discards 'const'" } */
    switch (index) {} /* { dg-warning "missing default" } */
}
