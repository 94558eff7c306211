static __device__ unsigned choose(int n, int k) { return k == 0 || k == n ? 1 : choose(n - 1, k - 1) + choose(n - 1, k); }

extern "C" __global__ void recursion(int n, unsigned *row) { row[threadIdx.x] = choose(n, threadIdx.x); }
