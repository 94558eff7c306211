/* Each warp scans by shuffles, and then adds the totals of the warps before it. */
extern "C" __global__ void scan(const int *in, int *out) {
  __shared__ int totals[32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, value = in[threadIdx.x];
  for (int distance = 1; distance < 32; distance *= 2) {
    int below = __shfl_up_sync(0xffffffff, value, distance);
    if (lane >= distance)
      value += below;
  }
  if (lane == 31)
    totals[warp] = value;
  __syncthreads();
  for (int earlier = 0; earlier < warp; earlier++)
    value += totals[earlier];
  out[threadIdx.x] = value;
}
