/* { dg-do compile } */
/* { dg-options "-Wall -Wextra" } */
static int idle; /* { dg-warning "'idle' defined but not used" } */
static void dormant(void) {} /* { dg-warning "'dormant' defined but not used" } */
static inline void offered(void) {}
__attribute__((unused)) static int excused;
__attribute__((warn_unused_result)) int status(void);
__attribute__((deprecated("use status"))) int old(void);

int f(int spare, int voided, int n) { /* { dg-warning "unused parameter 'spare'" } */
    int never; /* { dg-warning "unused variable 'never'" } */
    int written; /* { dg-warning "'written' set but not used" } */
    int measured[2], tested;
    typedef int alias; /* { dg-warning "typedef 'alias' locally defined but not used" } */
    (void)voided;
    written = sizeof measured + (tested = n);
    n == 1; /* { dg-warning "statement with no effect" } */
    n && status();
    status(); /* { dg-warning "ignoring return value of 'status'" } */
label: /* { dg-warning "label 'label' defined but not used" } */
    return old(); /* { dg-warning "'old' is deprecated: use status" } */
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
void quiet(int spare) {}
#pragma GCC diagnostic pop
void loud(int spare) {} /* { dg-warning "unused parameter" } */
