/* Assertions under SPIM. Each inclusion looks at NDEBUG anew. */

#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) ((condition) ? (void)0 : __assert_failed(#condition, __FILE__, __LINE__))
#endif

#if __STDC_VERSION__ >= 201112L && __STDC_VERSION__ < 202311L && !defined static_assert
#define static_assert _Static_assert
#endif

void __assert_failed(const char *, const char *, int) __attribute__((__noreturn__));
