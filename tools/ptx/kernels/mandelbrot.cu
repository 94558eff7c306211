extern "C" __global__ void mandelbrot(unsigned char *image, float step, int limit) {
  float real = threadIdx.x * step - 2, imaginary = blockIdx.x * step, x = 0, y = 0;
  int count = 0;
  while (count < limit && x * x + y * y <= 4) {
    float next = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next;
    count++;
  }
  image[blockIdx.x * blockDim.x + threadIdx.x] = count;
}
