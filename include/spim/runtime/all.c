/* The runtime for SPIM. rgcc compiles it whenever it writes a program, and keeps the functions that are used. */

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "system.c"
#include "arithmetic.c"
#include "strings.c"
#include "memory.c"
#include "numbers.c"
#include "utilities.c"
#include "print.c"
#include "scan.c"
#include "math.c"
