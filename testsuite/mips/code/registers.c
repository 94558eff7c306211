/* Short-lived values take $t registers, those that live across calls take $s registers, and only those are saved. */
/* { dg-additional-options "-fdump-rtl-regalloc-details" } */
/* { dg-final { scan-assembler-times {\tsw\t\$s0,} 1 } } */
/* { dg-final { scan-assembler-times {\tsw\t} 2 } } */
/* { dg-final { scan-assembler {\txor\t\$t\d,\$a0,\$a1} } } */
/* { dg-final { scan-rtl-dump {(?n)^;; r\d+.*: \$s0 from \w+ to \w+.*; set at 9:} "regalloc" } } */

int other(int);
int across(int a) { return other(1) + a; }
int leaf(int a, int b) { return (a ^ b) * (a + b) + a; }
