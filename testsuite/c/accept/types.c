/* The types that constants and operators have. */
/* { dg-do compile } */
#define HAS(expression, type) _Static_assert(_Generic((expression), type: 1, default: 0), #expression)

HAS(2147483647, int);
HAS(2147483648, long);
HAS(0x80000000, unsigned);
HAS(1ul + 1ll, unsigned long long);
HAS(1u + 1l, long);
HAS('a', int);
HAS(u'a', unsigned short);
HAS(L"a" "b", int *);
HAS((char)1 << 1l, int);
HAS(1.0f + 1l, float);
HAS(1.0 + 1.0f64, _Float64);
HAS(1.0f * 2.0i, double _Complex);
HAS(sizeof 0, unsigned long);

struct { unsigned narrow : 31, whole : 32; long small : 3; } bits;
HAS(+bits.narrow, int);
HAS(+bits.whole, unsigned);
HAS(+bits.small, int);
HAS((unsigned)bits.narrow + 0, unsigned);

const int *constant;
volatile void *opaque;
int (*unsized)[], (*sized)[3];
HAS(bits.narrow ? constant : opaque, const volatile void *);
HAS(bits.narrow ? constant : (void *)0, const int *);
HAS(constant - constant, long);
_Static_assert(sizeof *(1 ? unsized : sized) == 12, "the composite type has the length");

extern int completed[];
int completed[] = { [4] = 1 };
_Static_assert(sizeof completed == 20, "");

typedef int name;
int hides(long name) { return sizeof(name); }
void takes_function(int(name));
HAS(takes_function, void (*)(int (*)(int)));
