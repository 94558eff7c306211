/* The runtime of vector_intrinsics.py: random input, and a line with a hash for each result.  It needs no C library.  */

#include <riscv_vector.h>

#define NOINLINE __attribute__((noinline))
#define OUTPUT_BYTES 8192

_Alignas(8) uint8_t input[16384], lanes[1024], outputs[8][OUTPUT_BYTES];
volatile int turns = 2;
static uint32_t hash;
static const char *current;

void run(void);

static void system_call(long number, long first, const void *second, long third) {
  register long a0 __asm__("a0") = first, a2 __asm__("a2") = third, a7 __asm__("a7") = number;
  register const void *a1 __asm__("a1") = second;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

/* Prints the hash of the result before, and starts a new one.  */
NOINLINE void begin(const char *name) {
  volatile char line[80];
  int length = 0;
  if (current) {
    while (*current)
      line[length++] = *current++;
    line[length++] = ' ';
    for (; hash; hash >>= 4)
      line[length++] = 'a' + (hash & 15);
    line[length++] = '\n';
    system_call(64, 1, (const void *) line, length);
  }
  current = name;
  hash = 1;
}

NOINLINE void add_bytes(const void *bytes, size_t count) {
  for (size_t i = 0; i < count; i++)
    hash = (hash ^ ((const uint8_t *) bytes)[i]) * 16777619;
}

NOINLINE void add_output(volatile uint8_t *output) {
  add_bytes((const void *) output, OUTPUT_BYTES);
  for (int i = 0; i < OUTPUT_BYTES; i++)
    output[i] = 0;
}

/* Adds those of the first `length` lanes that `mask` selects, if there is one, and the rest up to `end`.  */
NOINLINE void add_lanes(size_t width, size_t length, const uint8_t *mask, size_t end) {
  for (size_t i = 0; i < length || i < end; i++) {
    uint8_t bit = lanes[i / 8] >> i % 8 & 1;
    if (i >= length || !mask || mask[i / 8] >> i % 8 & 1)
      add_bytes(width == 1 ? &bit : lanes + i * width / 8, (width + 7) / 8);
  }
}

/* A call after which no vector state is left.  */
NOINLINE void pause(void) {
  __asm__ volatile("vsetvli a0,zero,e8,m8,ta,ma; vmv.v.i v0,5; vmv.v.i v8,5; vmv.v.i v16,5; vmv.v.i v24,5; csrwi vxrm,3"
                   :
                   :
                   : "a0", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12", "v13", "v14",
                     "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28",
                     "v29", "v30", "v31");
}

/* Small bytes are common, so that comparisons come out both ways and gathers stay in range.  */
void _start(void) {
  uint32_t state = SEED * 2654435761u + 1;
  for (size_t i = 0; i < sizeof input; i++) {
    state = state * 1664525 + 1013904223;
    ((volatile uint8_t *) input)[i] = i / 1024 % 4 == 3 ? (i % 4 ? 0 : state >> 29) : state >> 24;
  }
  run();
  begin(0);
  system_call(93, 0, 0, 0);
}
