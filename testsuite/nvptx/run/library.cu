/* The functions of cuda_runtime.h, in one thread. Warps are covered by tools/ptx/kernels. */
#include <cuda_runtime.h>

extern "C" {
inline __device__ int twice(int x) { return 2 * x; }
}

int integer = 5;
unsigned natural = 5;
unsigned long long wide = 1ull << 40;
float single = 1;
double real = 1;
volatile float half = 0.5f;
volatile int one = 1;

int main(void) {
  assert(twice(one) == 2 && blockDim.y == 1 && threadIdx.z == 0);
  assert(atomicSub(&integer, 7) == 5 && atomicMin(&integer, -9) == -2 && atomicCAS(&integer, -9, 3) == -9 && integer == 3);
  assert(atomicMax(&natural, -1u) == 5 && atomicInc(&natural, 9) == -1u && atomicDec(&natural, 9) == 0 && natural == 9);
  assert(atomicOr(&wide, 1) == 1ull << 40 && atomicExch(&wide, 2) == (1ull << 40) + 1 && atomicXor(&wide, 3) == 2);
  assert(atomicExch(&single, 2.5f) == 1 && atomicAdd(&single, 1) == 2.5f && atomicAdd(&real, 0.25) == 1 && real == 1.25);
  assert(__ldg(&single) == 3.5f && __ldg(&real) == 1.25 && __ldg(&wide) == 1);

  assert(__shfl_sync(1, wide << 50, 0) == 1ull << 50 && __shfl_up_sync(1, real, 1, 16) == 1.25);
  assert(__all_sync(1, one) && !__any_sync(1, !one) && __activemask() == 1);
  assert(__syncthreads_count(one) == 1 && __syncthreads_and(one) && !__syncthreads_or(!one));
  __syncwarp();
  __syncwarp(1);
  __threadfence();

  assert(__clz(one - 1) == 32 && __clzll(one) == 63 && __ffs(one << 4) == 5 && __popcll(-one) == 64);
  assert(__brev(one) == 1u << 31 && __mulhi(-one, 2) == -1 && __umul64hi(-one, 4) == 3);
  assert(__byte_perm(0x33221100, 0x77665544, 0x0475 * one) == 0x00447755);
  assert(min(-one, 1) == -1 && min(-one, 1u) == 1 && max(half, 0.25) == 0.5 && abs(-half) == 0.5f && abs(-one) == 1);
  assert(__float_as_int(half) == 0x3f000000 && __saturatef(3 * half) == 1 && __fdividef(1, half) == 2);
}
