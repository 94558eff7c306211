/* What each dialect calls itself, and the later features that all of them have.  */
/* { dg-levels "-std=c89 -DVERSION=0" "-std=gnu89 -DVERSION=0" "-std=iso9899:199409 -DVERSION=199409" "-std=c99 -DVERSION=199901" "-std=c11 -DVERSION=201112" "-std=c17 -DVERSION=201710" -DVERSION=201710 } */

#if __STDC_VERSION__ + 0 != VERSION
#error "another version"
#endif

enum wide : long { ONE = 1 };
[[gnu::aligned (32)]] char aligned;
_Static_assert (sizeof (enum wide) == sizeof (long) && __alignof__ (aligned) == 32, "");

/* Traditional `inline` defines the function for other units, and C99's does not.  */
__inline__ int traditional (void) { return 1; }
/* { dg-final { scan-assembler {\ntraditional:} { target { any-opts -DVERSION=0 -DVERSION=199409 } } } } */
/* { dg-final { scan-assembler-not {\ntraditional:} { target { no-opts -DVERSION=0 -DVERSION=199409 } } } } */
