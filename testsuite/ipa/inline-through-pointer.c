/* Inlining makes an indirect call direct, and that is inlined in turn.  */
/* { dg-final { scan-assembler-not {\m(call|tail|jalr)\M} } } */

static inline __attribute__((always_inline)) int square(int x) { return x * x; }
static inline __attribute__((always_inline)) int apply(int (*f)(int), int x) { return f(x) + 1; }

int f(int x) { return apply(square, x); }
