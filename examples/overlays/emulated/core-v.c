/* { dg-options "--target=riscv32-linux-gnu -march=rv32im_xcvmac_xcvalu --md=$srcdir/../core-v.md -nostdlib -fno-pie" } */
#include "../core-v.c"
