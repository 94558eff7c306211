/* The checksum of a random program's variables. */
#include <stdint-gcc.h>

int putchar(int character);

uint32_t crc32_context;

void add_to_checksum(uint64_t value) {
  for (int i = 0; i < 8; i++, value >>= 8) {
    uint32_t mixed = (crc32_context ^ (uint8_t)value) * 0x9e3779b1u + 1;
    crc32_context = mixed ^ mixed >> 15;
  }
}

void print_checksum(uint32_t checksum) {
  for (int shift = 28; shift >= 0; shift -= 4)
    putchar("0123456789abcdef"[checksum >> shift & 15]);
  putchar('\n');
}
