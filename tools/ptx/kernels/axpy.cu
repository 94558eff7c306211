__device__ float multiply(float a, float b) { return a * b; }

extern "C" __global__ void axpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] += multiply(a, x[i]);
}
