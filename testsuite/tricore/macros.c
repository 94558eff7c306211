/* The device decides the instruction set, unless that is given too.  */
/* { dg-levels -mcpu=tc39xx "-mcpu=tc39xx -mtc161 -DOLDER" } */
/* { dg-options "-O2" } */
/* { dg-do assemble } */
/* { dg-final { scan-assembler {\tpopcnt\.w\t} { target { no-opts "-mtc161" } } } } */
/* { dg-final { scan-assembler {\tcmpswap\.w\t} } } */

#if !(__tricore__ && __TRICORE__ && __TC39XX__ && __TRICORE_NAME__ == 0x3900 && __TRICORE_HAVE_DIV__)
#error "the device's macros"
#endif
#if defined OLDER ? __TRICORE_CORE__ != 0x161 || defined __TRICORE_HAVE_POPCNT__ : !(__TC162__ && __TRICORE_CORE__ == 0x162)
#error "the set's macros"
#endif

int ones (unsigned x) { return __builtin_popcount (x); }
int swap (int *p) { return __sync_val_compare_and_swap (p, 1, 2); }
