/* { dg-options "-march=rv64gc_xbits --md=$srcdir/../standard-names.md" } */
#include "../standard-names.c"
