/* always_inline works without optimization.  */
/* { dg-options "-O0" } */
/* { dg-do run } */
/* { dg-final { scan-assembler-not {twice|add_one} } } */

static inline __attribute__((always_inline)) int add_one(int x) { return x + 1; }
static inline __attribute__((always_inline)) int twice(int x) { return add_one(add_one(x)); }

int main(void) { return twice(5) != 7; }
