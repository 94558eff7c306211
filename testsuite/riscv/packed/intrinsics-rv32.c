/* Of the instructions that RV32 has alone, or with pairs of registers, each is all that its intrinsic becomes. */
/* { dg-levels -march=rv32imcp } */
/* { dg-options "-O2 -fno-asynchronous-unwind-tables" } */
#include "support/intrinsics.h"

TEST2 (add64, u64, u64, u64, __rv_uadd64 (a, b)) /* { dg-final { scan-assembler {_add64:\s+add64\ta0,a0,a2\s+ret} } } */
TEST1 (bitrevi, ux, ux, __rv_bitrev (a, 31)) /* { dg-final { scan-assembler {_bitrevi:\s+bitrevi\ta0,a0,31\s+ret} } } */
TEST1 (clz, u32, u32, __rv_clz (a)) /* { dg-final { scan-assembler {_clz:\s+clz\ta0,a0\s+ret} } } */
TEST3 (fsr, u32, u32, u32, u32, __rv_fsr (a, b, c)) /* { dg-final { scan-assembler {_fsr:\s+fsr\ta0,a0,a2,a1\s+ret} } } */
TEST2 (fsri, u32, u32, u32, __rv_fsr (a, 63, b)) /* { dg-final { scan-assembler {_fsri:\s+fsri\ta0,a0,a1,63\s+ret} } } */
TEST2 (insb, ux, ux, ux, __rv_insb (a, b, 3)) /* { dg-final { scan-assembler {_insb:\s+insb\ta0,a1,3\s+ret} } } */
TEST2 (kadd64, s64, s64, s64, __rv_kadd64 (a, b)) /* { dg-final { scan-assembler {_kadd64:\s+kadd64\ta0,a0,a2\s+ret} } } */
TEST3 (kmar64, s64, s64, sx, sx, __rv_kmar64 (a, b, c)) /* { dg-final { scan-assembler {_kmar64:\s+kmar64\ta0,a2,a3\s+ret} } } */
TEST3 (kmsr64, s64, s64, sx, sx, __rv_kmsr64 (a, b, c)) /* { dg-final { scan-assembler {_kmsr64:\s+kmsr64\ta0,a2,a3\s+ret} } } */
TEST2 (ksub64, s64, s64, s64, __rv_ksub64 (a, b)) /* { dg-final { scan-assembler {_ksub64:\s+ksub64\ta0,a0,a2\s+ret} } } */
TEST2 (radd64, s64, s64, s64, __rv_radd64 (a, b)) /* { dg-final { scan-assembler {_radd64:\s+radd64\ta0,a0,a2\s+ret} } } */
TEST2 (rsub64, s64, s64, s64, __rv_rsub64 (a, b)) /* { dg-final { scan-assembler {_rsub64:\s+rsub64\ta0,a0,a2\s+ret} } } */
TEST2 (smal, s64, s64, ux, __rv_smal (a, b)) /* { dg-final { scan-assembler {_smal:\s+smal\ta0,a0,a2\s+ret} } } */
TEST3 (smalbb, s64, s64, ux, ux, __rv_smalbb (a, b, c)) /* { dg-final { scan-assembler {_smalbb:\s+smalbb\ta0,a2,a3\s+ret} } } */
TEST3 (smalbt, s64, s64, ux, ux, __rv_smalbt (a, b, c)) /* { dg-final { scan-assembler {_smalbt:\s+smalbt\ta0,a2,a3\s+ret} } } */
TEST3 (smalda, s64, s64, ux, ux, __rv_smalda (a, b, c)) /* { dg-final { scan-assembler {_smalda:\s+smalda\ta0,a2,a3\s+ret} } } */
TEST3 (smaldrs, s64, s64, ux, ux, __rv_smaldrs (a, b, c)) /* { dg-final { scan-assembler {_smaldrs:\s+smaldrs\ta0,a2,a3\s+ret} } } */
TEST3 (smalds, s64, s64, ux, ux, __rv_smalds (a, b, c)) /* { dg-final { scan-assembler {_smalds:\s+smalds\ta0,a2,a3\s+ret} } } */
TEST3 (smaltt, s64, s64, ux, ux, __rv_smaltt (a, b, c)) /* { dg-final { scan-assembler {_smaltt:\s+smaltt\ta0,a2,a3\s+ret} } } */
TEST3 (smalxda, s64, s64, ux, ux, __rv_smalxda (a, b, c)) /* { dg-final { scan-assembler {_smalxda:\s+smalxda\ta0,a2,a3\s+ret} } } */
TEST3 (smalxds, s64, s64, ux, ux, __rv_smalxds (a, b, c)) /* { dg-final { scan-assembler {_smalxds:\s+smalxds\ta0,a2,a3\s+ret} } } */
TEST3 (smar64, s64, s64, sx, sx, __rv_smar64 (a, b, c)) /* { dg-final { scan-assembler {_smar64:\s+smar64\ta0,a2,a3\s+ret} } } */
TEST3 (smslda, s64, s64, ux, ux, __rv_smslda (a, b, c)) /* { dg-final { scan-assembler {_smslda:\s+smslda\ta0,a2,a3\s+ret} } } */
TEST3 (smslxda, s64, s64, ux, ux, __rv_smslxda (a, b, c)) /* { dg-final { scan-assembler {_smslxda:\s+smslxda\ta0,a2,a3\s+ret} } } */
TEST3 (smsr64, s64, s64, sx, sx, __rv_smsr64 (a, b, c)) /* { dg-final { scan-assembler {_smsr64:\s+smsr64\ta0,a2,a3\s+ret} } } */
TEST1 (srai_u, sx, sx, __rv_sra_u (a, 31)) /* { dg-final { scan-assembler {_srai_u:\s+srai\.u\ta0,a0,31\s+ret} } } */
TEST2 (sub64, u64, u64, u64, __rv_usub64 (a, b)) /* { dg-final { scan-assembler {_sub64:\s+sub64\ta0,a0,a2\s+ret} } } */
TEST2 (ukadd64, u64, u64, u64, __rv_ukadd64 (a, b)) /* { dg-final { scan-assembler {_ukadd64:\s+ukadd64\ta0,a0,a2\s+ret} } } */
TEST3 (ukmar64, u64, u64, ux, ux, __rv_ukmar64 (a, b, c)) /* { dg-final { scan-assembler {_ukmar64:\s+ukmar64\ta0,a2,a3\s+ret} } } */
TEST3 (ukmsr64, u64, u64, ux, ux, __rv_ukmsr64 (a, b, c)) /* { dg-final { scan-assembler {_ukmsr64:\s+ukmsr64\ta0,a2,a3\s+ret} } } */
TEST2 (uksub64, u64, u64, u64, __rv_uksub64 (a, b)) /* { dg-final { scan-assembler {_uksub64:\s+uksub64\ta0,a0,a2\s+ret} } } */
TEST3 (umar64, u64, u64, ux, ux, __rv_umar64 (a, b, c)) /* { dg-final { scan-assembler {_umar64:\s+umar64\ta0,a2,a3\s+ret} } } */
TEST3 (umsr64, u64, u64, ux, ux, __rv_umsr64 (a, b, c)) /* { dg-final { scan-assembler {_umsr64:\s+umsr64\ta0,a2,a3\s+ret} } } */
TEST2 (uradd64, u64, u64, u64, __rv_uradd64 (a, b)) /* { dg-final { scan-assembler {_uradd64:\s+uradd64\ta0,a0,a2\s+ret} } } */
TEST2 (ursub64, u64, u64, u64, __rv_ursub64 (a, b)) /* { dg-final { scan-assembler {_ursub64:\s+ursub64\ta0,a0,a2\s+ret} } } */
TEST2 (wext, sx, u64, u32, __rv_wext (a, b)) /* { dg-final { scan-assembler {_wext:\s+wext\ta0,a0,a2\s+ret} } } */
