/* Assertions, which the driver reports.  The last argument is the size of a character.  */

void __assertfail (const char *, const char *, unsigned, const char *, unsigned long) __attribute__ ((__noreturn__));

#undef assert
#ifdef NDEBUG
#define assert(...) ((void) 0)
#else
#define assert(...) ((__VA_ARGS__) ? (void) 0 : __assertfail (#__VA_ARGS__, __FILE__, __LINE__, __func__, 1))
#endif

#if !defined __STDC_VERSION__ || __STDC_VERSION__ <= 201710L
#define static_assert _Static_assert
#endif
