/* Sizes, alignments and offsets on LP64. */
/* { dg-do compile } */
#include <stddef.h>
#define SHAPE(type, size, align) _Static_assert(sizeof(type) == size && _Alignof(type) == align, #type)

struct padded { char c; long l; short s; };
SHAPE(struct padded, 24, 8);
struct straddling { char c; int a : 20; int b : 20; };
SHAPE(struct straddling, 8, 4);
struct unnamed { char c; int : 4; };
SHAPE(struct unnamed, 2, 1);
struct closed { char c; int : 0; char d; };
_Static_assert(offsetof(struct closed, d) == 4 && sizeof(struct closed) == 5, "");
struct __attribute__((packed)) tight { char c; int a : 31; long l; };
SHAPE(struct tight, 13, 1);
struct raised { char c; int i __attribute__((aligned(32))); };
SHAPE(struct raised, 64, 32);
struct lowered { char c; long l __attribute__((packed, aligned(2))); };
SHAPE(struct lowered, 10, 2);

#pragma pack(push, 2)
struct limited { char c; long l; };
#pragma pack(pop)
struct restored { char c; long l; };
SHAPE(struct limited, 10, 2);
SHAPE(struct restored, 16, 8);

struct flexible { char c; double tail[]; };
SHAPE(struct flexible, 8, 8);
struct nested { int a; union { short s; struct { char x, y; }; }; int table[3][2]; };
_Static_assert(offsetof(struct nested, y) == 5 && offsetof(struct nested, table[2][1]) == 28, "");

typedef long loose __attribute__((aligned(1)));
typedef float lanes __attribute__((vector_size(32)));
typedef unsigned half __attribute__((mode(HI)));
SHAPE(loose, 8, 1);
SHAPE(lanes, 32, 16);
SHAPE(half, 2, 2);
SHAPE(_Atomic struct { char bytes[4]; }, 4, 4);
enum __attribute__((packed)) small { SMALL = 200 };
enum large { LARGE = 1L << 40 };
SHAPE(enum small, 1, 1);
SHAPE(enum large, 8, 8);
SHAPE(long double _Complex, 32, 16);
