/* { dg-do compile } */
/* { dg-additional-options "--target=riscv64-linux-gnu" } */
/* { dg-error "is CUDA, and riscv64-linux-gnu is no GPU" "" { target *-*-* } 0 } */
