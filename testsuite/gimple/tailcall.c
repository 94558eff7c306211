/* The recursion is too deep for any stack, and a callee that sees the frame is not jumped to.  */
/* { dg-do run } */
/* { dg-options "-O2 -fdump-tree-optimized" } */
#define KEEP __attribute__ ((noipa))
KEEP long sum (long n) { return n ? n + sum (n - 1) : 0; }
KEEP int read (int *p) { volatile int scribble[8] = { 0 }; return *p + scribble[0]; }
KEEP int framed (int x) { return read (&x); }
KEEP int jumps (int x) { return framed (x + 1); }

int main (void) { return sum (3000000) != 4500001500000 || jumps (4) != 5; }
/* { dg-final { scan-tree-dump "tail_call @framed" "optimized" } } */
/* { dg-final { scan-tree-dump-not "tail_call @read" "optimized" } } */
