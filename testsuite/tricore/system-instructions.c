/* Each is one instruction and a barrier for memory, and isync follows mtcr.  */
/* { dg-do assemble } */
/* { dg-options "-O2" } */
/* { dg-final { scan-assembler {st\.w.*\tdisable\n.*st\.w.*\tenable\n.*st\.w.*\tdsync\n.*st\.w.*\tisync\n.*st\.w.*\tdebug\n.*st\.w} } } */
/* { dg-final { scan-assembler {\tmtcr\t[^\n]*\n\tisync\n} } } */

void barriers(int *p) {
  *p = 1, __builtin_tricore_disable();
  *p = 2, __builtin_tricore_enable();
  *p = 3, __builtin_tricore_dsync();
  *p = 4, __builtin_tricore_isync();
  *p = 5, __builtin_tricore_debug();
  *p = 6;
}

void write(unsigned value) { __builtin_tricore_mtcr(0xfe24, value); }
