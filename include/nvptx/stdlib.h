/* The driver's heap, and what needs no library.  */

#ifndef _STDLIB_H
#define _STDLIB_H

#include <stddef.h>

void *malloc (size_t);
void free (void *);

#define abort() __builtin_trap ()
#define abs(x) __builtin_abs (x)
#define labs(x) __builtin_labs (x)
#define llabs(x) __builtin_llabs (x)

#endif
