/* The pragmas that change symbols and options, and those that only hint.  */
/* { dg-options "-O2 -Wunknown-pragmas" } */

#pragma GCC visibility push(hidden)
int inside = 1;
#pragma GCC visibility pop
int outside = 1;
/* { dg-final { scan-assembler {\.hidden\tinside} } } */
/* { dg-final { scan-assembler-not {\.hidden\toutside} } } */

void first (void), second (void);
#pragma GCC optimize ("O0")
#ifndef __OPTIMIZE__
#error "the macro must follow the command line"
#endif
void unoptimized (void) { first (); }
#pragma GCC reset_options
void optimized (void) { second (); }
/* { dg-final { scan-assembler {\tcall\tfirst} } } */
/* { dg-final { scan-assembler {\ttail\tsecond} } } */

#pragma GCC target ("arch=+zbb")     /* { dg-warning "target" } */
long and_not (long a, long b) { return a & ~b; }
/* { dg-final { scan-assembler-not {\tandn\t} } } */

#pragma STDC FENV_ACCESS ON          /* { dg-warning "-Wunknown-pragmas" } */
#pragma STDC FP_CONTRACT OFF         /* { dg-warning "-Wunknown-pragmas" } */

__attribute__ ((artificial)) void
hinted (int *p, int count)
{
  __attribute__ ((assume (count > 0)));
#pragma GCC ivdep
#pragma GCC novector
#pragma GCC unroll 4
  for (int i = 0; i < count; i++)
    p[i] = i;
}
