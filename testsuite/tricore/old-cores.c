/* TC1.3 has no div or ftoiz, and only words have long offsets. The assembler refuses what it lacks. */
/* { dg-do assemble } */
/* { dg-options "-O2" } */
/* { dg-final { scan-assembler-times {\tdvstep\t} 4 } } */
/* { dg-final { scan-assembler {__fixsfsi} } } */
struct Far { char skipped[1000], byte; short half; void *pointer; long long pair; } far;

int divide(int a, int b) { return a / b; }
int truncate(float x) { return x; }
void store(struct Far *to, void *pointer) { to->byte = to->half, to->pointer = pointer, to->pair += far.byte; }
