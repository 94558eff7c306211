/* { dg-options "-idirafter $srcdir/support/last -I$srcdir/support -iquote $srcdir/support/quoted" } */
#include "guarded.h"
#include <last.h>
#include <stddef.h>

_Static_assert (QUOTED, "-iquote comes before -I");
_Static_assert (sizeof LAST == sizeof "search-order.c" && sizeof __BASE_FILE__ == sizeof __FILE__, "");

#if __has_include(<quoted/last.h>) || !__has_feature(c_static_assert) || __has_extension(no_such_thing)
#error "a query is wrong"
#endif
