/* Each warning names its flag. The line after it is the nearest code that must not get it. */
/* { dg-do compile } */
/* { dg-options "-Wall -Wextra -Wcast-qual -Wconversion -Wformat-security -Wshadow -Wvla -Wswitch-enum -Wswitch-default" } */
#include <stdarg.h>
void use(double, ...);
int printf(const char *, ...);
__attribute__((nonnull(1))) void needs(const char *, const char *);
__attribute__((warn_unused_result)) int status(void);
__attribute__((deprecated)) int old(void);
enum side { LEFT, RIGHT };

static const int idle = 1; /* { dg-warning {-Wunused-const-variable} } */
static const int busy = 1;
static void dormant(void) {} /* { dg-warning {-Wunused-function} } */
static void called(void) {}
const const int twice; /* { dg-warning {-Wduplicate-decl-specifier} } */
const volatile int once;
int again[2] = {[0] = 1, [0] = 2}; /* { dg-warning {-Woverride-init} } */
int apart[2] = {[1] = 1, [0] = 2};
double strlen(double); /* { dg-warning {-Wbuiltin-declaration-mismatch} } */
int abs(int);
int odd __attribute__((noreturn)); /* { dg-warning {-Wattributes} } */
int even __attribute__((weak));
#pragma pack(3) /* { dg-warning {-Wpragmas} } */
#pragma pack()
#pragma mystery /* { dg-warning {-Wunknown-pragmas} } */
#pragma weak even

void spare(int a) {} /* { dg-warning {-Wunused-parameter} } */
void voided(int a) { (void)a; }
void written(int a) { a = 1; } /* { dg-warning {-Wunused-but-set-parameter} } */
void pointed(int *a) { *a = 1; }
int ends(void) { called(); } /* { dg-warning {-Wreturn-type} } */
int returns(void) { return busy; }
int *dangling(int a) { return &a; } /* { dg-warning {-Wreturn-local-addr} } */
int *lasting(void) { static int a; return &a; }
void early(int a, int b, ...) { va_list v; va_start(v, a); use(b); } /* { dg-warning {-Wvarargs} } */
void last(int a, int b, ...) { va_list v; va_start(v, b); use(a); }

void declarations(int n) {
    int never; /* { dg-warning {-Wunused-variable} } */
    int excused __attribute__((unused));
    int set; set = 1; /* { dg-warning {-Wunused-but-set-variable} } */
    int read; read = 1; use(read);
    typedef int lonely; /* { dg-warning {-Wunused-local-typedefs} } */
    typedef int wanted;
    { wanted n = 0; use(n); } /* { dg-warning {-Wshadow} } */
    { int abs = 0; use(abs); }
    int sized[n]; /* { dg-warning {-Wvla} } */
    int fixed[2];
    use(0, sized, fixed);
nowhere:; /* { dg-warning {-Wunused-label} } */
somewhere: if (status()) goto somewhere;
}

void pointers(int *p, long *q, const char *text, char *buffer, char c, int table[4]) {
    int pair[2] = {0};
    use(!pair); /* { dg-warning {-Waddress} } */
    use(!&even);
    use(pair[2]); /* { dg-warning {-Warray-bounds} } */
    use(pair[1], &pair[2]);
    use(p[c]); /* { dg-warning {-Wchar-subscripts} } */
    use(p[(unsigned char)c]);
    use(0, (char *)text); /* { dg-warning {-Wcast-qual} } */
    use(0, (const void *)text);
    buffer = text; /* { dg-warning {-Wdiscarded-qualifiers} } */
    text = buffer;
    text = (unsigned char *)p; /* { dg-warning {-Wpointer-sign} } */
    text = (char *)p;
    use(p == q); /* { dg-warning {-Wcompare-distinct-pointer-types} } */
    use(p == (void *)q);
    use(0, (int *)c); /* { dg-warning {-Wint-to-pointer-cast} } */
    use(0, (int *)*q);
    use((short)p); /* { dg-warning {-Wpointer-to-int-cast} } */
    use(0, (long)p);
    use(sizeof table); /* { dg-warning {-Wsizeof-array-argument} } */
    use(sizeof *table);
    needs(0, text); /* { dg-warning {-Wnonnull} } */
    needs(text, 0);
    printf("%s", p); /* { dg-warning {-Wformat\]} } */
    printf("%s", text);
    printf("%c", c, c); /* { dg-warning {-Wformat-extra-args} } */
    printf("%*c", c, c);
    printf(text); /* { dg-warning {-Wformat-security} } */
    printf(text, c);
}

void values(int i, unsigned u, double d, short s) {
    s = i; /* { dg-warning {-Wconversion} } */
    s = i & 0x7fff;
    i = d; /* { dg-warning {-Wfloat-conversion} } */
    i = 2.0;
    u = i; /* { dg-warning {-Wsign-conversion} } */
    u = i & 1;
    use(0, 2147483647 + 1); /* { dg-warning {-Woverflow} } */
    use(2147483647u + 1);
    use(i % 0); /* { dg-warning {-Wdiv-by-zero} } */
    use(d / 0.0);
    use(i << -1); /* { dg-warning {-Wshift-count-negative} } */
    use(i << 0);
    use(i >> 32); /* { dg-warning {-Wshift-count-overflow} } */
    use(s >> 31);
    use(4 << 30); /* { dg-warning {-Wshift-overflow} } */
    use(4u << 30);
    use('ab'); /* { dg-warning {-Wmultichar} } */
    use('\n');
    use(i << 1 + s); /* { dg-warning {-Wparentheses} } */
    use(i << (1 + s));
    use(!i > s); /* { dg-warning {-Wlogical-not-parentheses} } */
    use((!i) > s);
#pragma GCC diagnostic ignored "-Wsign-conversion"
    use(i > u); /* { dg-warning {-Wsign-compare} } */
    use(1 > u);
    i + 1; /* { dg-warning {-Wunused-value} } */
    (void)(i + 1);
    status(); /* { dg-warning {-Wunused-result} } */
    use(status());
    use(old()); /* { dg-warning {-Wdeprecated-declarations} } */
}

void statements(int i, enum side side) {
    if (i); /* { dg-warning {-Wempty-body} } */
    if (i) {}
    if (i) if (side) use(0); else use(1); /* { dg-warning {-Wdangling-else} } */
    if (i) { if (side) use(0); else use(1); }
    switch (i) { case 0: use(0); } /* { dg-warning {-Wswitch-default} } */
    switch (side) { case LEFT: use(0); break; default: break; } /* { dg-warning {-Wswitch-enum} } */
    switch (side) { case LEFT: case RIGHT: use(0); break; default: break; }
    switch (i) { case 0: use(0); default: use(1); } /* { dg-warning {-Wimplicit-fallthrough} } */
    switch (i) { case 0: use(0); [[fallthrough]]; default: use(1); }
#pragma GCC diagnostic ignored "-Wswitch-default"
    switch (side) { case LEFT: use(0); } /* { dg-warning {-Wswitch\]} } */
    switch (side) { case LEFT: case RIGHT: use(0); }
    int fresh, maybe, always = 0;
    if (i) maybe = always = 1;
    use(fresh); /* { dg-warning {-Wuninitialized} } */
    use(maybe); /* { dg-warning {-Wmaybe-uninitialized} } */
    use(always);
}
