extern "C" __global__ void bitonic_sort(int *keys) {
  __shared__ int own[64];
  unsigned t = threadIdx.x;
  own[t] = keys[t];
  __syncthreads();
  for (unsigned size = 2; size <= blockDim.x; size *= 2)
    for (unsigned stride = size / 2; stride > 0; stride /= 2) {
      unsigned other = t ^ stride;
      if (other > t && (own[t] > own[other]) == ((t & size) == 0)) {
        int first = own[t];
        own[t] = own[other];
        own[other] = first;
      }
      __syncthreads();
    }
  keys[t] = own[t];
}
