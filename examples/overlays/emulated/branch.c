/* { dg-options "-march=rv64gc_xbranch --md=$srcdir/../branch.md" } */
#include "../branch.c"
