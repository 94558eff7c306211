/* { dg-options "--target=riscv32-linux-gnu -march=rv32imc_xdsp --md=$srcdir/../builtins.md -nostdlib -fno-pie" } */
#include "../builtins.c"
