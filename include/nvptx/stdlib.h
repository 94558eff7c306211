/* The driver's heap, and what needs no library.  */

#ifndef _STDLIB_H
#define _STDLIB_H

#include <stddef.h>

void *malloc (size_t);
void free (void *);

static __inline__ __attribute__ ((__noreturn__)) void abort (void) { __builtin_trap (); }
static __inline__ int abs (int __x) { return __x < 0 ? -__x : __x; }
static __inline__ long labs (long __x) { return __x < 0 ? -__x : __x; }
static __inline__ long long llabs (long long __x) { return __x < 0 ? -__x : __x; }

#endif
