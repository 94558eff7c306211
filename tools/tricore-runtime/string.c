/* <string.h> and <ctype.h>: those of the library for SPIM, and three more. */
#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "../../include/spim/runtime/strings.c"

size_t strnlen(const char *text, size_t most) { return bounded_length(text, most); }
void *mempcpy(void *restrict to, const void *restrict from, size_t size) { return (char *)memcpy(to, from, size) + size; }
char *stpcpy(char *restrict to, const char *restrict from) { return strcpy(to, from) + strlen(from); }
