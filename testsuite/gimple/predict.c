/* { dg-options "-O2 -fdump-tree-profile_estimate" } */
void use (void);
void hinted (int x) { if (__builtin_expect (x, 0)) use (); }
void doomed (int x) { if (x) __builtin_abort (); }
/* { dg-final { scan-tree-dump "> 4.76% <bb\[0-9\]+> 95.24%" "profile_estimate" } } */
/* { dg-final { scan-tree-dump "> 0.05% <bb\[0-9\]+> 99.95%" "profile_estimate" } } */
