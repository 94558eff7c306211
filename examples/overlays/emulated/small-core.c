/* { dg-options "--md=$srcdir/../small-core.md" } */
#include "../small-core.c"
