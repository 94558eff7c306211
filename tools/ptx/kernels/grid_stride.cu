extern "C" __global__ void grid_stride(size_t n, const double *__restrict__ a, const double *__restrict__ b, double *c) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    c[i] = a[i] - 2 * b[i];
}
