/* { dg-do compile } */
/* { dg-options "-Wall -Wformat-security" } */
int printf(const char *, ...), scanf(const char *, ...);
__attribute__((format(printf, 2, 3))) void report(int, const char *, ...);

void f(int i, long l, float x, char *s, short h) {
    printf("%d %5ld %.*f %s %zu %hd %p %c 100%%\n", i, l, i, x, s, sizeof i, h, s, *s);
    scanf("%d %*d %f %9[^]%] %hd", &i, &x, s, &h);
    printf("%d", l); /* { dg-warning "'%d' expects argument of type 'int', but argument 2 has type 'long int'" } */
    report(0, "%s"); /* { dg-warning "expects a matching 'char .' argument" } */
    printf("%d", i, i); /* { dg-warning "too many arguments for format" } */
    printf("%y"); /* { dg-warning "unknown conversion '%y'" } */
    scanf("%lf", &x); /* { dg-warning "expects argument of type 'double .'" } */
    printf(s); /* { dg-warning "not a string literal" } */
}
