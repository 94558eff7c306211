extern "C" __global__ void bodies(const float4 *bodies, float *pull, int n) {
  float4 own = bodies[threadIdx.x];
  float sum = 0;
  for (int i = 0; i < n; i++) {
    float4 other = bodies[i];
    float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
    sum += other.w / sqrtf(x * x + y * y + z * z + 1);
  }
  pull[threadIdx.x] = fmaxf(fabsf(sum), 0.5f);
}
