/* An insertion sort in local memory gives each thread the median of its nine values. */
extern "C" __global__ void local_array(const short *in, short *out, int count) {
  short sorted[16];
  for (int i = 0; i < count; i++) {
    short value = in[threadIdx.x * count + i];
    int j = i;
    for (; j > 0 && sorted[j - 1] > value; j--)
      sorted[j] = sorted[j - 1];
    sorted[j] = value;
  }
  out[threadIdx.x] = sorted[count / 2];
}
