/* { dg-options "-O2 -fdisable-tree-infer_spaces" } */
/* { dg-final { scan-assembler {cvta\.shared} } } */
/* { dg-final { scan-assembler {cvta\.to\.global} } } */
/* { dg-final { scan-assembler-not {(ld|st)\.(global|shared)} } } */

__shared__ int tile[32];

__global__ void copy(int *out) { out[threadIdx.x] = tile[threadIdx.x]; }
