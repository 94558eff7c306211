/* The warnings about how functions are declared, each beside the form that they ask for. */
/* { dg-do compile } */
/* { dg-options "-Wmissing-declarations -Wstrict-prototypes -Wold-style-definition -Wdeclaration-after-statement" } */
int vague(); /* { dg-warning {-Wstrict-prototypes} } */
int exact(void), announced(int), old(int);
__attribute__((warning("too slow"))) void slow(void);

void unannounced(void) {} /* { dg-warning {-Wmissing-declarations} } */
int old(n) int n; { return n; } /* { dg-warning {-Wold-style-definition} } */

int announced(int n) {
    int first = n;
    slow(); /* { dg-warning {-Wattribute-warning} } */
    int late = first; /* { dg-warning {-Wdeclaration-after-statement} } */
    if (0) slow();
    return late;
}
