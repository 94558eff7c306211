/* { dg-options "-O2 -fstack-usage" } */
/* { dg-final { scan-file stack-usage.su {stack-usage.c:7:5:leaf\t0\tstatic\n} } } */
/* { dg-final { scan-file stack-usage.su {:buffer\t272\tstatic\n} } } */
/* { dg-final { scan-assembler {addi\tsp,sp,-272} } } */
/* { dg-final { scan-file stack-usage.su {:growing\t\d+\tdynamic\n} } } */
void use(char *);
int leaf(int x) { return x + 1; }
void buffer(void) { char text[256]; use(text); }
void growing(int size) { char text[size]; use(text); }
