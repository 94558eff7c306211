/* A global register variable keeps its value through functions that need every register. */
/* { dg-do run } */
/* { dg-levels -O0 -O2 "-Os -msave-restore" } */
/* { dg-options "-ffixed-s2" } */
register long counter __asm__("s2");
volatile long source = 1;

__attribute__((noipa)) void count(void) { counter++; }

__attribute__((noipa)) long busy(void) {
    long a = source, b = source, c = source, d = source, e = source, f = source;
    count();
    counter += 10;
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + source;
}

int main(void) {
    long callers = counter;
    counter = 100;
    int is_wrong = busy() != 22 || counter != 111;
    counter = callers;
    return is_wrong;
}
