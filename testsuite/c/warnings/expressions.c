/* { dg-do compile } */
/* { dg-options "-Wall -Wextra" } */
void use(long, ...);
__attribute__((nonnull)) void needs(const char *);
struct packet { int header[2], body[1]; };

void f(int i, unsigned u, unsigned char byte, char c, const char *s, struct packet *p, int table[4]) {
    if (i = 1) use(0); /* { dg-warning "assignment used as truth value" } */
    if ((i = 1)) use(0);
    if (i); /* { dg-warning "empty body" } */
    if (i) if (u) use(0); else use(1); /* { dg-warning "ambiguous 'else'" } */
    use(i & 1 == 0); /* { dg-warning "parentheses around '==' in operand of '&'" } */
    use(i && u || c); /* { dg-warning "parentheses around '&&'" } */
    use((i && u) || c, i + u * 2);
    use(!i == 2); /* { dg-warning "logical not" } */
    use(i < u); /* { dg-warning "different signedness" } */
    use(byte < u, 1 < u, (i & 7) < u, i < byte);
    use(i / 0); /* { dg-warning "division by zero" } */
    use(i << 32); /* { dg-warning "shift count >= width" } */
    use(i >> -1); /* { dg-warning "shift count is negative" } */
    use(3 << 31); /* { dg-warning "requires 33 bits" } */
    use(1 << 31, sizeof(int) > 4 ? i << 32 : 0);
    byte = 256; /* { dg-warning "overflow in conversion" } */
    byte = -1;
    use(p->header[2]); /* { dg-warning "subscript 2 is outside array bounds" } */
    use(p->body[2], &p->header[2]);
    use(table[c]); /* { dg-warning "subscript has type 'char'" } */
    use(sizeof table); /* { dg-warning "'sizeof' on array function parameter" } */
    use(s == "text"); /* { dg-warning "comparison with string literal" } */
    use(!f); /* { dg-warning "address of 'f' will always evaluate" } */
    use((int)s); /* { dg-warning "pointer to integer of different size" } */
    use(s == table); /* { dg-warning "distinct pointer types" } */
    needs(0); /* { dg-warning "argument 1 null" } */
    needs(&byte); /* { dg-warning "differ in signedness" } */
}
