/* { dg-do compile } */
/* { dg-options "-Wall -Wextra" } */
_Noreturn void stop(void);
void use(int);
enum colour { RED, GREEN, BLUE };

int ends(int n) { if (n) return 1; } /* { dg-warning "control reaches end" } */
int stops(int n) { if (n) return 1; stop(); }
int spins(int n) { for (;;) if (n) return 1; }
int breaks(int n) { for (;;) if (n) break; } /* { dg-warning "control reaches end" } */
int covered(int n) { switch (n) { case 0: return 1; default: return 2; } }
_Noreturn void returns(void) {} /* { dg-warning "'noreturn' function does return" } */

void falls(int n) {
    switch (n) {
    case 0:
        use(0); /* { dg-warning "statement may" } */
    case 1:
        use(1);
        /* Fall through. */
    case 2:
        use(2);
        __attribute__((fallthrough));
    case 3:
    case 4:
        use(3);
    default:
        break;
    }
    switch (n) {
    case 0:
        if (n)
    case 1:
            use(1);
    }
}

void colours(enum colour colour) {
    switch (colour) { /* { dg-warning "'BLUE' not handled" } */
    case RED ... GREEN: break;
    case 7: break; /* { dg-warning "not in enumerated type" } */
    }
    switch (colour) { default: break; }
}

int *uninitialized(int n) {
    int fresh, carried, given, *pointer = &given;
    use(fresh); /* { dg-warning "'fresh' is used uninitialized" } */
    for (int i = 0; i < n; i++) {
        if (i) use(carried);
        carried = *pointer + given;
    }
    return &given; /* { dg-warning "address of local variable" } */
}
