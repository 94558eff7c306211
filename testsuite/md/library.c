/* The constants, functions and predicates that every fragment has.  */
/* { dg-options "--md=$srcdir/support/library.md" } */
/* { dg-levels -O2 -Os } */

void f (long x) { __builtin_show (x); }

/* { dg-final { scan-assembler "# types -56 65535 ffffffffffffffff 1 c\n" } } */
/* { dg-final { scan-assembler "# constants 8 64 128 2 -1 a2 sp\n" } } */
/* { dg-final { scan-assembler "# logarithms 5 -1 5 6 5 0\n" } } */
/* { dg-final { scan-assembler "# bits 56 4 64 -16 31 -32768\n" } } */
/* { dg-final { scan-assembler "# modes HI SI VNx2SIx3 8 ffff\n" } } */
/* { dg-final { scan-assembler "# codes ge gt leu gt\n" } } */
/* { dg-final { scan-assembler "# subregs 4 0 1\n" } } */
/* { dg-final { scan-assembler "# mentions 1 0 1 0\n" } } */
/* { dg-final { scan-assembler "# effects 0 1\n" } } */
/* { dg-final { scan-assembler {# addresses 1 0 20\(a1\)\n} } } */
/* { dg-final { scan-assembler "# simplified 255 42\n" } } */
/* { dg-final { scan-assembler "# predicates 1 0 1 0 1 0 1 0\n" } } */
/* { dg-final { scan-assembler "# stage 1 1 0\n" } } */
/* { dg-final { scan-assembler "# goal 0 1\n" { target { any-opts -O2 } } } } */
/* { dg-final { scan-assembler "# goal 1 0\n" { target { any-opts -Os } } } } */
