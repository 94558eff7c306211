extern "C" __global__ void vectors(const float4 *a, const float2 *b, float4 *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 p = a[i];
  float2 q = b[i];
  out[i] = make_float4(p.x * q.x, p.y * q.y, p.z + q.x, p.w - q.y);
}
