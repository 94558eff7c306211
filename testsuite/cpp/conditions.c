/* { dg-do preprocess } */
/* { dg-options "-std=c23 -DGIVEN=7 -DGONE -UGONE" } */
#if GIVEN != 7 || defined GONE || !defined(GIVEN) || unknown
#error command line
#endif
#if -1 < 0u || !(-1 < 0) || (1 ? -1 : 0u) < 0 || -7 / 2 != -3 || -7 % 2 != -1 || -8 >> 1 != -4
#error signs
#endif
#if 1 + 2 * 3 != 7 || (1 | 2 ^ 3 & 4) != 3 || 10 - 4 - 3 != 3 || (0 ? 1 : 0 ? 2 : 3) != 3
#error precedence
#endif
#if (0 && 1 / 0) || !(1 || 1 / 0) || (1 ? 0 : 1 / 0)
#error short circuits
#endif
#if 'a' != 97 || '\377' != 255 || 0b11 != 3 || 1'000 != 01750 || !true || false
#error constants
#endif
#if !__has_include(<stddef.h>) || __has_include("absent.h") || !__has_builtin(__builtin_expect) || __has_builtin(absent)
#error queries
#endif
#if !__has_attribute(packed) || !__has_c_attribute(nodiscard) || !__has_c_attribute(gnu::packed) || __has_attribute(absent)
#error attributes
#endif

#if 0
#unknown don't
/*
#else
*/
#if 1 / 0
#else
#error nested
#endif
#elifdef GONE
#error elifdef
#elifndef GONE
#warning taken /* { dg-warning "#warning taken" } */
#elif 1 / 0
#else
#error else
#endif
