/* { dg-additional-options "-fno-early-inlining -fdbg-cnt=inline:2" } */
/* { dg-final { scan-assembler-times {\t(call|tail)\tnext} 1 } } */
int next(int x) { return x + 1; }
int f(int a, int b, int c) { return next(a) * next(b) * next(c); }
