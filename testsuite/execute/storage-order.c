#include <string.h>

struct __attribute__((packed, scalar_storage_order("big-endian"))) header {
  unsigned version : 4, length : 12;
  short ports[2];
  float weight;
};

struct header fixed = {4, 0x123, {0x5678, -2}, 1};

int main(void) {
  struct header local = {4, 0x122, {0x5678}, 1};
  local.length++;
  local.ports[fixed.version == 4] = fixed.ports[1];
  return memcmp(&fixed, "\x41\x23\x56\x78\xff\xfe\x3f\x80\0\0", 10) || memcmp(&fixed, &local, 10) || local.weight != 1;
}
