/* { dg-options "-march=rv64iafdc_xacme --md=$srcdir/../plain-c.md" } */
#include "../plain-c.c"
