__constant__ float weights[5];

extern "C" __global__ void convolution(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + 4 < n) {
    float sum = 0;
    for (int k = 0; k < 5; k++)
      sum += weights[k] * in[i + k];
    out[i] = sum;
  }
}
