/* TESTn (name, result, n parameter types, call) defines a function for one instruction. */

#ifndef TEST1

typedef short s16;
typedef int s32;
typedef long sx;
typedef long long s64;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long ux;
typedef unsigned long long u64;

#ifndef DEFINE
#define DEFINE(name, R, parameters, arguments, call) R test_##name parameters { return call; }
#endif

#define TEST1(name, R, A, call) DEFINE (name, R, (A a), A a = x, call)
#define TEST2(name, R, A, B, call) DEFINE (name, R, (A a, B b), A a = x; B b = y, call)
#define TEST3(name, R, A, B, C, call) DEFINE (name, R, (A a, B b, C c), A a = x; B b = y; C c = z, call)

#endif
