/* { dg-do compile } */
/* { dg-options "-fdump-tree-tokens -fdump-tree-original" } */
#define INDEX 2
int f(short *p) { return p[INDEX] + 1; }
/* { dg-final { scan-tree-dump "4:28\tNumber\t2" "tokens" } } */
/* { dg-final { scan-tree-dump {Convert: int\s+Load: short int\s+Deref: short int\s+PointerAdd} "original" } } */
/* { dg-final { scan-tree-dump "4: long int" "original" } } */
