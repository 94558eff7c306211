/* Each warning of the preprocessor, and beside it the code that must not get it. */
/* { dg-do preprocess } */
/* { dg-options "-Wall -Wextra -Wundef -Wdate-time -Wunused-macros" } */
/* outer /* inner */ /* { dg-warning {-Wcomment} } */
/* outer / * inner */
#undef __TIMESTAMP__ /* { dg-warning {-Wbuiltin-macro-redefined} } */
#undef NEVER_DEFINED
#warning beware /* { dg-warning {-Wcpp} } */
#if 0
#warning skipped
#endif LABEL /* { dg-warning {-Wendif-labels} } */
#if UNKNOWN /* { dg-warning {-Wundef} } */
#elif defined UNKNOWN && UNKNOWN
#endif /* LABEL */
#define HAS defined UNKNOWN
#if HAS /* { dg-warning {-Wexpansion-to-defined} } */
#endif
#define IDLE 1 /* { dg-warning {-Wunused-macros} } */
__DATE__ /* { dg-warning {-Wdate-time} } */
__FILE__
"??=" /* { dg-warning {-Wtrigraphs} } */
"?\?="
#import <stddef.h> /* { dg-warning {-Wdeprecated\]} } */
#include <stdbool.h>
