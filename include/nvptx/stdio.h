/* Output on a GPU.  The driver prints it when the kernel has ended.  */

#ifndef _STDIO_H
#define _STDIO_H

#include <stdarg.h>
#include <stddef.h>

int printf (const char *, ...);
int vprintf (const char *, va_list);

#endif
