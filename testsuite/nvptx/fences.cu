/* Each fence has its own scope. */
/* { dg-final { scan-assembler {membar\.cta;\s+membar\.gl;\s+membar\.sys;} } } */

__global__ void widening(void) {
  __threadfence_block();
  __threadfence();
  __threadfence_system();
}
