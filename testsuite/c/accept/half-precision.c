/* Without instructions for _Float16, each operation still rounds to it.  */
/* { dg-options "-O2 -march=rv64gc" } */
/* { dg-final { scan-assembler-times {\t(call|tail)\t__truncsfhf2} 2 } } */

_Float16 sum (_Float16 a, _Float16 b, _Float16 c) { return a + b + c; }
