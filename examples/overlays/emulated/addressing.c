/* { dg-options "-march=rv64gc_xaddress --md=$srcdir/../addressing.md" } */
#include "../addressing.c"
