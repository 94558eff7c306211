/* { dg-do preprocess } */
#define /* { dg-error "no macro name" } */
#define 1 /* { dg-error "must be identifiers" } */
#define twice(a, a) /* { dg-error "duplicate macro parameter 'a'" } */
#define dangling(a) a## /* { dg-error "either end" } */
#define stray(a) #b /* { dg-error "not followed by a macro parameter" } */
#define open(...) __VA_OPT__(a /* { dg-error "unterminated '__VA_OPT__'" } */
#define same 1 + 2
#define same 1  +  2
#define same 1+2 /* { dg-warning "'same' redefined" } */
#defnie x /* { dg-error "did you mean #define" } */
#define pair(a, b) a##b
pair(1) /* { dg-error "requires 2 arguments, but only 1" } */
pair(1, 2, 3) /* { dg-error "passed 3 arguments" } */
pair(+, -) /* { dg-error "pasting '.' and '-'" } */
#if 1 / 0 /* { dg-error "division by zero" } */
#elif 1 2 /* { dg-error "missing binary operator" } */
#elif (1 /* { dg-error "missing '.' in expression" } */
#elif 1.5 /* { dg-error "only integers" } */
#elif 0x7fffffffffffffff + 1 /* { dg-warning "overflow" } */
#else
#else /* { dg-error "#else after #else" } */
#endif
#endif /* { dg-error "without #if" } */
#include nothing /* { dg-error "expects" } */
#pragma GCC poison banned
banned /* { dg-error "poisoned 'banned'" } */
#ifndef open /* { dg-error "unterminated #ifndef" } */
pair(1, /* { dg-error "unterminated argument list" } */
