/* { dg-final { scan-assembler-not "dropped" } } */
/* { dg-final { scan-assembler-times {kept_\w+:} 5 } } */

static int dropped_b(int);
static int dropped_a(int x) { return dropped_b(x) + 1; }
static int dropped_b(int x) { return dropped_a(x) + 1; }
static int (*dropped_table[])(int) = {dropped_a};

static int kept_by_table(int x) { return x; }
int (*kept_table[])(int) = {kept_by_table};
static __attribute__((used)) void kept_by_attribute(void) {}
static __attribute__((constructor)) void kept_constructor(void) {}
static void kept_by_alias(void) {}
void other_name(void) __attribute__((alias("kept_by_alias")));
