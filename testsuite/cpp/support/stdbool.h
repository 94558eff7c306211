#include_next <stdbool.h>
#define WRAPPED __INCLUDE_LEVEL__
