/* Integer types of given widths: the C library's if there is one, or else rgcc's own. */

#ifndef _RGCC_STDINT_H
#define _RGCC_STDINT_H

#if __STDC_HOSTED__ && __has_include_next(<stdint.h>)
#include_next <stdint.h>
#else
#include "stdint-gcc.h"
#endif

#endif
