/* { dg-do compile } */
int f(int n, float x) {
    break; /* { dg-error "not within loop or switch" } */
    case 1:; /* { dg-error "not within a switch" } */
    switch (x) {} /* { dg-error "not an integer" } */
    switch (n) {
    case 1 ... 5:
        continue; /* { dg-error "not within a loop" } */
    case 3: /* { dg-error "duplicate case value" } */
    case n: /* { dg-error "not an integer constant" } */
    default:
    default:; /* { dg-error "multiple default labels" } */
    }
    goto absent; /* { dg-error "label 'absent' used but not defined" } */
    goto inner; /* { dg-error "jump into statement expression" } */
    ({ inner:; });
    goto past; /* { dg-error "variably modified type" } */
    int sized[n];
past:
past: /* { dg-error "duplicate label" } */
    __asm__("" : "r"(n)); /* { dg-error "lacks '='" } */
    __asm__("%[other]" : : [own] "r"(n)); /* { dg-error "undefined named operand 'other'" } */
    return; /* { dg-error "'return' with no value" } */
}
