static __device__ float sum_of_warp(float value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(0xffffffff, value, distance);
  return value;
}

extern "C" __global__ void warp_sum(const float *a, const float *b, float *total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = sum_of_warp(i < n ? a[i] * b[i] : 0);
  if (threadIdx.x % warpSize == 0)
    atomicAdd(total, sum);
}
