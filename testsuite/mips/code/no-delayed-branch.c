/* { dg-additional-options "-fno-delayed-branch" } */
/* { dg-final { scan-assembler {\taddiu\t\$v0,\$a0,1\n\tjr\t\$ra\n\tnop\n} } } */

int next(int a) { return a + 1; }
