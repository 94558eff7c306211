/* { dg-options "-O2 -fno-math-errno" } */
/* { dg-final { scan-assembler {\mfsqrt\.s\M} } } */
/* { dg-final { scan-assembler {\mfmadd\.d\M} } } */
/* { dg-final { scan-assembler {\mfmin\.d\M} } } */
/* { dg-final { scan-assembler-not {\m(call|tail)\M} } } */

float root(float x) { return __builtin_sqrtf(x); }
double least(double a, double b, double c) { return __builtin_fmin(__builtin_fma(a, b, c), c); }
