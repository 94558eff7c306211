/* Each access uses its own space, through phis and selects too, unless its pointer may lead into two. */
/* { dg-options "-O2 -march=sm_90" } */
/* { dg-final { scan-assembler {\.global \.align 4 \.u8 counter\[4\];} } } */
/* { dg-final { scan-assembler {\.const \.align 2 \.u8 table\[8\] = \{1,0,2,0} } } */
/* { dg-final { scan-assembler {\.extern \.shared \.align 16 \.u8 dynamic\[\];} } } */
/* { dg-final { scan-assembler {ld\.const\.[su]16} } } */
/* { dg-final { scan-assembler {st\.shared\.f32} } } */
/* { dg-final { scan-assembler {ld\.volatile\.shared\.f32} } } */
/* { dg-final { scan-assembler {st\.local\.u8} } } */
/* { dg-final { scan-assembler {atom\.global\.add\.u32} } } */
/* { dg-final { scan-assembler {atom\.shared\.add\.f32} } } */
/* { dg-final { scan-assembler {ld\.global\.nc\.u64} } } */
/* { dg-final { scan-assembler-times {\t(?:ld|st)\.[usf]\d+} 1 } } */
/* { dg-final { scan-assembler-times {cvta\.shared} 1 } } */
/* { dg-final { scan-assembler {\.maxntid 128\n\.minnctapersm 2} } } */

int counter;
__constant__ short table[4] = {1, 2, 3, 4};
extern __shared__ float dynamic[];

__global__ void __launch_bounds__(128, 2) known(float *a, float *b, const double *c, int n) {
  const int side = 4, area = 2 * side * side;
  __shared__ float tile[area];
  char own[100];
  for (float *p = tile; p != tile + n; p++)
    *p = table[n & 3];
  for (int i = 0; i < n; i++)
    own[i] = i;
  *(n ? a : b) = ((volatile float *)dynamic)[threadIdx.x] + own[threadIdx.x] + __ldg(c);
  atomicAdd(&counter, 1);
  atomicAdd(&tile[n], 1);
}

__global__ void either(float *a, int n) { *(n ? a : dynamic) = 1; }
