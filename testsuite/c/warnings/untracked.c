/* Warnings come from the source as written: what only values would show gets none, at any level.  */
/* { dg-options "-Wall" } */
/* { dg-levels -O0 -O2 } */
int next(void), table[2];

int returns_early(int c) { int x; if (c) x = 1; if (next()) return 0; return x; }
int goes_on(int c) { int x; if (c) x = 1; next(); return x; } /* { dg-warning "may be used" } */
int computed(void *to) { int x; if (next()) to = &&out; goto *to; out: return x; }
int by_variable(void) { int index = 5; return table[index]; }
int by_constant(void) { return table[5]; } /* { dg-warning "-Warray-bounds" } */
