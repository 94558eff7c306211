/* { dg-options "--md=$srcdir/support/fragments.md" } */

void f (void) { __builtin_show (5); }

/* { dg-final { scan-assembler "# calls 120 35 const_int\n" } } */
/* { dg-final { scan-assembler "# conversions 0 1 4 -2 1\n" } } */
/* { dg-final { scan-assembler "# shifts -3 f -2147483648\n" } } */
/* { dg-final { scan-assembler "# rest 6 1 128 5 -5\n" } } */
