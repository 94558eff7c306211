/* Zfhmin and Zhinxmin only convert, so the sum is a float's. Without them libgcc converts.  */
/* { dg-do assemble } */
/* { dg-levels -march=rv64gc_zfhmin -march=rv64imac_zhinxmin -march=rv64gc } */
/* { dg-options "-O2" } */
/* { dg-final { scan-assembler {\tfcvt\.s\.h\t.*\tfadd\.s\t.*\tfcvt\.h\.s\t} { target { no-opts -march=rv64gc } } } } */
/* { dg-final { scan-assembler {__extendhfsf2.*\tfadd\.s\t.*__truncsfhf2} { target { any-opts -march=rv64gc } } } } */

_Float16 sum (_Float16 a, _Float16 b) { return a + b; }
