/* { dg-do run } */
/* { dg-options "-O3 -march=rv64gcp -fmd-emulate" } */

#include "support/check-kernels.h"
