/* The choices that C leaves open, as docs/c-language.md lists them, and the builtins that answer when compiling.  */
/* { dg-levels -std=gnu99 -std=gnu11 -std=gnu23 "-fshort-enums -DSHORT_ENUMS" } */

#include <stdarg.h>
#include <stddef.h>

#define SAME(a, b) _Static_assert (__builtin_types_compatible_p (a, b), #a " is " #b)

enum natural { ONE = 1 };
enum whole { MINUS_ONE = -1 };
enum wide { LARGE = 1LL << 40 };
enum __attribute__ ((packed)) small { BYTE = 255 };

#ifdef SHORT_ENUMS
SAME (enum natural, unsigned char);
SAME (enum whole, signed char);
#else
SAME (enum natural, unsigned int);
SAME (enum whole, int);
#endif
SAME (enum small, unsigned char);
_Static_assert (sizeof (enum wide) == 8, "");

SAME (va_list, void *);
_Static_assert (sizeof (wchar_t) == 4 && sizeof L"\U0001F600" == 8, "");
_Static_assert (__rgcc__ && __GNUC__ == 14 && __GNUC_MINOR__ == 2, "");

SAME (__typeof__ (__builtin_choose_expr (1, 1.0f, (void) 0)), float);
_Static_assert (__builtin_classify_type (1) != __builtin_classify_type (1.0), "");
_Static_assert (__alignof__ (_Float128) == 16, "");

float single (float);
double twice (double);
SAME (__typeof__ (__builtin_tgmath (single, twice, 1.0f)), float);
SAME (__typeof__ (__builtin_tgmath (single, twice, 1)), double);

/* Hints are accepted without a word.  */
__attribute__ ((alloc_size (1), alloc_align (2), assume_aligned (8), returns_nonnull, nothrow, leaf)) void *allocate (size_t, size_t);
__attribute__ ((format_arg (1), access (read_only, 1), no_sanitize ("address"))) char *translate (const char *);
__attribute__ ((sentinel)) void list (const char *, ...);
__attribute__ ((nonstring)) char tag[4];
