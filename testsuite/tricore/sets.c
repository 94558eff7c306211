/* What each instruction set adds, by device and by flag.  */
/* { dg-do assemble } */
/* { dg-levels -DSET=0x130 "-mcpu=tc1797 -DSET=0x131" "-mcpu=tc1798 -DSET=0x160" "-mcpu=tc22xx -DSET=0x161" "-mcpu=tc33xx -DSET=0x162" "-mcpu=tc39xx -mtc13 -DSET=0x130" "-mtc131 -DSET=0x131" "-mtc16 -DSET=0x160" "-mtc162 -DSET=0x162" } */
/* { dg-options "-O2" } */

#if defined __TRICORE_HAVE_FTOIZ__ != (SET >= 0x131) || defined __TRICORE_HAVE_POPCNT__ != (SET >= 0x162)
#error "the macros of TC1.3.1 or TC1.6.2"
#endif
#if defined __TRICORE_HAVE_DIV__ != (SET >= 0x160) || defined __TRICORE_HAVE_MOV64__ != (SET >= 0x160) || !__TRICORE_HAVE_FLOAT__
#error "the macros of TC1.6 or of the FPU"
#endif

unsigned convert(float x, float y) { return (int)x + (unsigned)y; }
/* { dg-final { scan-assembler-times {\tfto[iu]z\t} 2 { target { no-opts -DSET=0x130 } } } } */

int divide(int a, int b) { return a / b; }
/* { dg-final { scan-assembler {\tdiv\t} { target { no-opts -DSET=0x130 -DSET=0x131 } } } } */

int swap(int *p) { return __sync_val_compare_and_swap(p, 1, 2); }
/* { dg-final { scan-assembler {\tcmpswap\.w\t} { target { any-opts -DSET=0x161 -DSET=0x162 } } } } */
/* { dg-final { scan-assembler {__atomic_|__sync_} { target { no-opts -DSET=0x161 -DSET=0x162 } } } } */

unsigned reverse(unsigned x) { return __builtin_bswap32(x); }
/* { dg-final { scan-assembler {\tshuffle\t} { target { any-opts -DSET=0x162 } } } } */
