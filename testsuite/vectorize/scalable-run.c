/* { dg-do run } */
/* { dg-levels -O2 -O3 } */
/* { dg-options "-march=rv64gcv" } */

#include "support/check-kernels.h"
