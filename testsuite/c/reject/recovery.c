/* Each fault is reported once, and parsing goes on after it. */
/* { dg-do compile } */
struct s { int a b; int kept; }; /* { dg-error "expected ';' before 'b'" } */
int table[] = { 1, ), 3 }; /* { dg-error "expected expression" } */

int f(struct s *s) {
    int length = s->kept /* { dg-error "25:expected .;. before" } */
    return 0;
    if (length { length++; } /* { dg-error "expected '.' before" } */
    else; /* { dg-error "'else' without a previous 'if'" } */
    return lenght + lenght; /* { dg-error "'lenght' undeclared; did you mean 'length'" } */
}

int g(struct s *s) {
    uint8_t byte = s->kep; /* { dg-error "unknown type name 'uint8_t'" } */
    /* { dg-error "no member named 'kep'; did you mean 'kept'" "" { target *-*-* } .-1 } */
    /* { dg-note "<stdint.h>" "" { target *-*-* } .-2 } */
    return s.kept + byte; /* { dg-error "did you mean '->'" } */
}
