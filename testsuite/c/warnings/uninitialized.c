/* { dg-do compile } */
/* { dg-options "-Wall" } */
/* { dg-levels -O0 -O2 } */
_Noreturn void stop(void);
void use(int), fill(int *);
int next(void), setjmp(void *);
struct pair { int first, second; };
enum side { LEFT, RIGHT };

int one_arm(int c) { int x; if (c) x = 1; return x; } /* { dg-warning "'x' may be used uninitialized" } */
int both_arms(int c) { int x; if (c) x = 1; else x = 2; return x; }
int stopped(int c) { int x; if (c) x = 1; else stop(); return x; }
int stuck(int c) { int x; if (c) x = 1; if (!c) for (;;) {} return x; }
void same_test(int c) { int x; if (c) x = 1; use(0); if (c) use(x); }
int past_loop(int c) { int x; if (c) x = 1; while (next()) {} return x; } /* { dg-warning "may be used" } */
int short_circuit(int c) { int x; if (!(c && (x = next()))) return 0; return x; }
int wrong_circuit(int c) { int x; if (c || (x = next())) return x; return 0; } /* { dg-warning "may be used" } */
int skipped(int c) { int x; if (c) goto out; x = 1; out: return x; } /* { dg-warning "may be used" } */
int no_default(int c) { int x; switch (c) { case 1: x = 1; } return x; } /* { dg-warning "may be used" } */
int covered(enum side s) { int x; switch (s) { case LEFT: x = 1; break; case RIGHT: x = 2; } return x; }
int masked(int c) { int x; switch (c & 1) { case 0: x = 1; break; case 1: x = 2; } return x; }
int left_by_break(void) { int x; while (1) { x = next(); if (x) break; } return x; }

int total(int n) { int sum; while (n--) sum += n; return sum; } /* { dg-warning "'sum' is used uninitialized" } */
int spelled_out(int n) { int sum; while (n--) sum = sum + n; return sum; } /* { dg-warning "is used" } */
void redeclared(int n) { while (n--) { int x; if (n) use(x); x = 1; use(x); } } /* { dg-warning "is used" } */
int own_value(void) { int x = x + 1; return x; } /* { dg-warning "is used" } */
int member(void) { struct pair p; return p.second; } /* { dg-warning "'p' is used" } */
int element(int i) { int a[4]; return a[i]; } /* { dg-warning "'a' is used" } */

int excused(void) { int x = x; return x; }
int voided(void) { int x; (void)x; return sizeof x; }
int filled(void) { int x, a[2]; fill(&x); fill(a); return x + a[1]; }
int assembled(void) { int x; __asm__("" : "=r"(x)); return x; }
int never(void) { int x; return 0 ? x : 1; }
int resumed(void *buffer) { int x; if (setjmp(buffer)) return x; x = 1; use(x); return 0; }
int nested(void) { int x; void set(void) { x = 1; } set(); return x; }

#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
int silenced(int c) { int x; if (c) x = 1; return x; }
