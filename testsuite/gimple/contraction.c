/* { dg-options "-O2" } */
/* { dg-levels -ffp-contract=fast -ffp-contract=off } */
double f (double a, double b, double c) { double product = a * b; return product + c; }
/* { dg-final { scan-assembler {\tfmadd\.d\t} { target { any-opts -ffp-contract=fast } } } } */
/* { dg-final { scan-assembler {\tfmul\.d\t.*\tfadd\.d\t} { target { any-opts -ffp-contract=off } } } } */
