/* { dg-final { scan-assembler-times {ld\.global\.v4\.b32} 1 } } */
/* { dg-final { scan-assembler-times {st\.global\.v2\.b64} 1 } } */
/* { dg-final { scan-assembler-times {\.v[24]\.} 2 } } */

__global__ void aligned(const float4 *in, double2 *out) {
  float4 v = in[threadIdx.x];
  out[threadIdx.x] = make_double2(v.x + v.y, v.z * v.w);
}

__global__ void unaligned(const float *in, float *out) { *out = in[0] + in[1]; }

/* The store may change y. */
__global__ void interrupted(const float2 *in, float *out) {
  out[0] = in->x;
  out[8] = in->y;
}

__global__ void is_volatile(volatile float2 *out) { out->x = out->y = 1; }
