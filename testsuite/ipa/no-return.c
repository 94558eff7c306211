/* { dg-additional-options "-fdump-ipa-noreturn" } */
/* { dg-final { scan-ipa-dump-times "never returns" 2 noreturn } } */
/* { dg-final { scan-assembler-not "after_failure" } } */

_Noreturn void quit(int);
void after_failure(void);

__attribute__((noinline)) void fail(int status) { quit(status); }
__attribute__((noinline)) void fail_twice(void) { fail(1), fail(2); }
void check(int x) { if (x) fail_twice(), after_failure(); }
