/* What SPIM's assembler cannot express: addresses with offsets or out of line in data, constructors, weak symbols, and a
   function of the program's that has the name of one in the runtime. */
/* { dg-additional-options "-g -fno-builtin" } */

int printf(const char *, ...);

int table[4] = {1, 2, 3, 4}, *third = &table[2], *end = table + 4;
struct __attribute__((packed)) { char tag; int *at; short half; } packed = {7, table, -2};
extern int missing __attribute__((weak));
extern int other_name __attribute__((alias("table")));
static int order;

__attribute__((constructor(200))) static void second(void) { order = order * 10 + 2; }
__attribute__((constructor(101))) static void first(void) { order = order * 10 + 1; }
__attribute__((destructor)) static void last(void) { printf("last\n"); }

double strlen(double side) { return side * side; }

int main(void) {
  static const int steps[] = {&&one - &&one, &&two - &&one};
  goto *(&&one + steps[packed.tag & 1]);
one:
  order = 0;
two:
  printf("%d %d %d %d %d %d %d %5.1f\n", *third, end[-1], *packed.at, packed.half, &missing == 0, other_name, order, strlen(3));
}

/* { dg-output {\n3 4 1 -2 1 1 12   9\.0\nlast\n$} } */
