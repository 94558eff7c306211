/* { dg-do compile } */

__constant__ int limit;

__global__ void write(void) { limit = 1; } /* { dg-error "constant memory cannot be written" } */
