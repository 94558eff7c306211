static __device__ unsigned long long mix(unsigned long long x) {
  x = (x ^ x >> 31) * 0x9e3779b97f4a7c15ull;
  return x << 17 | x >> 47;
}

extern "C" __global__ void hashing(const unsigned long long *keys, unsigned *buckets, unsigned size) {
  unsigned long long hash = mix(mix(keys[threadIdx.x]) + threadIdx.x);
  buckets[threadIdx.x] = (unsigned)(hash >> 32) % size + (unsigned)hash / 10;
}
