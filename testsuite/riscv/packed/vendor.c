/* T-Head's spellings and cores mean draft 0.9.4, whose kaddh reads words and which has no Zbpbo. */
/* { dg-do assemble } */
/* { dg-levels -mcpu=e906p -mcpu=e907fdp -march=rv32imacpzpsfoperand_xtheade -march=rv64gc_zpn_zprvsfextra } */
/* { dg-options "-O2" } */
#include <riscv-dsp.h>

#if __riscv_dsp != 1 || !defined __riscv_zpsfoperand || defined __riscv_zbpbo || __has_builtin (__rv_cmix)
#error wrong extensions
#endif

int narrowed (int a, int b) { return __rv__kaddh (a, b); }
int16x4_t widened (int8x4_t a, int8x4_t b) { return __rv__v_smul8 (a, b); }
uintXLEN_t unpacked (uintXLEN_t a) { __rv__clrov (); return __rv__zunpkd810 (a) + __rv__rdov (); }
