/* Stands in for csmith's header, so that its programs need no C library, and build quickly for any machine. */
#include <float.h>
#include <stdint-gcc.h>

#define INT_MAX __INT_MAX__

/* What csmith's checked arithmetic asks for. */
#define STATIC static
#define FUNC_NAME(name) safe_##name
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define UNSAFE_FLOAT
#include <safe_math.h>

extern uint32_t crc32_context;
void add_to_checksum(uint64_t value);
void print_checksum(uint32_t checksum);

#define transparent_crc(value, name, verbose) add_to_checksum(value)
#define platform_main_end(checksum, verbose) print_checksum(checksum)
#define platform_main_begin()
#define crc32_gentab()
#define printf(...) 0
