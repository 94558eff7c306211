/* { dg-options "-I$srcdir/support" } */
#define HEADER(name) <name.h>
#include HEADER(stdbool)
_Static_assert(true && WRAPPED == 0, "#include_next goes on to rgcc's header");

_Static_assert(0
#include "support/once.h"
#include "../cpp/support/once.h"
#include <guarded.h>
#include <guarded.h>
#undef GUARDED
#include <guarded.h>
#include <open-ended.h>
#include <open-ended.h>
               == 221, "");

#define SAVED 1
#pragma push_macro("SAVED")
#undef SAVED
_Pragma("pop_macro(\"SAVED\")")
_Static_assert(SAVED, "");

#line 500 "renamed.c"
_Static_assert(__LINE__ == 500 && sizeof __FILE__ == sizeof "renamed.c", "");
