/* { dg-do run } */
/* { dg-additional-options "-march=mips32r2_xacme --md=$srcdir/support/acme.md -fmd-emulate" } */

__attribute__((noipa)) int by_name(int a, int b) { return __builtin_acme_andn(a, b); }
int main(void) { return by_name(0x0f, 0x3c) != 0x30; }
