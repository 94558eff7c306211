extern "C" __global__ void compaction(const int *in, int *out, int *count, int *largest) {
  int value = in[threadIdx.x];
  unsigned kept = __ballot_sync(0xffffffff, value % 3 == 0);
  if (value % 3 == 0)
    out[__popc(kept & ((1u << threadIdx.x) - 1))] = value;
  if (threadIdx.x == 0)
    *count = __popc(kept);
  atomicMax(largest, value);
}
