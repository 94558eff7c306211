extern "C" __global__ void printing(const double *values, long long total) {
  if (threadIdx.x == 1)
    printf("%s %d of %lld: %.2f%c\n", "thread", threadIdx.x, total, values[threadIdx.x], '!');
}
