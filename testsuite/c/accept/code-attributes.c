/* Attributes that tell the optimizer something, each beside a function that lacks it.  */
/* { dg-options "-O2" } */

[[gnu::pure]] int reads (void);
__attribute__ ((const)) int computes (int);
int unknown (void);
int global;

int unneeded (void) { reads (); return reads (); }
int around_store (int x) { global = computes (x); return computes (x); }
int needed (void) { unknown (); return unknown (); }
/* { dg-final { scan-assembler-times {\t(call|tail)\treads} 1 } } */
/* { dg-final { scan-assembler-times {\t(call|tail)\tcomputes} 1 } } */
/* { dg-final { scan-assembler-times {\t(call|tail)\tunknown} 2 } } */

__attribute__ ((malloc)) int *fresh (void);
int *any (void);
void apart_from_fresh (void), apart_from_any (void);

void use_fresh (int *old) { int *p = fresh (); *old = 1; *p = 2; if (*old != 1) apart_from_fresh (); }
void use_any (int *old) { int *p = any (); *old = 1; *p = 2; if (*old != 1) apart_from_any (); }
/* { dg-final { scan-assembler-not {apart_from_fresh} } } */
/* { dg-final { scan-assembler {apart_from_any} } } */

void step (int);
#define TEN(x) x; x; x; x; x; x; x; x; x; x
void large (int x) { TEN (TEN (step (x))); }
__attribute__ ((flatten)) void flat (int x) { large (x); }
void plain (int x) { large (x); }
/* { dg-final { scan-assembler-times {\t(call|tail)\tlarge} 1 } } */

void medium (int x) { TEN (step (x)); }
__attribute__ ((hot)) void often (int x) { medium (x); }
void sometimes (int x) { medium (x); }
/* { dg-final { scan-assembler-times {\t(call|tail)\tmedium} 1 } } */

__attribute__ ((cold)) int rare (int x) { return x / 7; }
int usual (int x) { return x / 7; }
/* { dg-final { scan-assembler-times {\tdivw\t} 1 } } */

__attribute__ ((noinline)) static void trimmed (int x, int unused) { step (x); }
__attribute__ ((noinline, noclone)) static void whole (int x, int unused) { step (x); }
void passes_both (int x) { trimmed (x, 1234); whole (x, 1235); }
/* { dg-final { scan-assembler-not {,1234\n} } } */
/* { dg-final { scan-assembler {,1235\n} } } */
