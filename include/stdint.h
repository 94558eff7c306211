/* Integer types of given widths: the C library's if there is one, or else rgcc's own. */

/* The guard has the name of GCC's, which programs define to keep this header out. */
#ifndef _GCC_WRAP_STDINT_H
#define _GCC_WRAP_STDINT_H

#if __STDC_HOSTED__ && __has_include_next(<stdint.h>)
#include_next <stdint.h>
#else
#include "stdint-gcc.h"
#endif

#endif
