/* An overlay's extensions are always on, and it may raise the version. */
/* { dg-options "--md=$srcdir/support/version.md" } */
/* { dg-final { scan-assembler {\.version 8\.0\n} } } */

int later = __XLATER__;
