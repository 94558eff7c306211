/* The EABI's sizes and alignments, and the macros of a device. */
/* { dg-options "-mcpu=tc27xx" } */
#define LAYOUT(size, align, ...) _Static_assert(sizeof(__VA_ARGS__) == size && _Alignof(__VA_ARGS__) == align, #__VA_ARGS__)

LAYOUT(8, 4, long long);
LAYOUT(8, 4, long double);
LAYOUT(1, 1, struct { char a; });
LAYOUT(4, 2, struct { char a[3]; });
LAYOUT(3, 1, struct __attribute__((packed)) { char a[3]; });
LAYOUT(1, 1, struct { int a : 8; });
LAYOUT(2, 2, struct { int a : 1, : 0, b : 1; });
LAYOUT(4, 4, struct { int a : 17; });
LAYOUT(6, 2, struct { int a : 15, b : 16, c : 16; });
/* From bit 15, b would cross two halfword boundaries. */
LAYOUT(8, 4, struct { int a : 15, b : 18, c : 15; });
LAYOUT(8, 4, struct { int a : 15, b : 32, c : 16; });
_Static_assert((char)-1 < 0 && _Generic(sizeof 0, unsigned long: 1), "");

#if !(__tricore__ && __TC161__ && __TC27XX__ && __TRICORE_CORE__ == 0x161 && __TRICORE_NAME__ == 0x2700 && __TRICORE_HAVE_DIV__)
#error
#endif
#if defined __TC16__ || defined __TRICORE_HAVE_POPCNT__
#error
#endif
