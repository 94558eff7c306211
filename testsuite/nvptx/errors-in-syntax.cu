/* { dg-do compile } */

extern "C++" void mangled(void);        /* { dg-error "the only linkage" } */
__shared__ __constant__ int twice;      /* { dg-error "invalid arguments for the 'constant' attribute" } */
