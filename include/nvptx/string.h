/* The functions that rgcc turns into loads and stores.  */

#ifndef _STRING_H
#define _STRING_H

#include <stddef.h>

#define memcpy(to, from, bytes) __builtin_memcpy (to, from, bytes)
#define memmove(to, from, bytes) __builtin_memmove (to, from, bytes)
#define memset(to, byte, bytes) __builtin_memset (to, byte, bytes)

#endif
