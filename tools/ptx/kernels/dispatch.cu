typedef struct { int words[40]; } Record;

static __device__ int twice(int x) { return 2 * x; }
static __device__ int negated(int x) { return -x; }
__device__ int (*steps[2])(int) = {twice, negated};

extern "C" __global__ void dispatch(const Record *in, Record *out) {
  Record *own = &out[threadIdx.x];
  *own = in[threadIdx.x];
  switch (own->words[0] & 3) {
  case 0: own->words[1] = steps[own->words[1] & 1](own->words[2]); break;
  case 1: own->words[2] >>= 2; break;
  case 3: own->words[3] = 7; break;
  }
}
