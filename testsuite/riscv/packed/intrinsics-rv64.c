/* Of the instructions that RV64 has alone, or in one register, each is all that its intrinsic becomes. */
/* { dg-levels -march=rv64imcp } */
/* { dg-options "-O2 -fno-asynchronous-unwind-tables" } */
#include "support/intrinsics.h"

TEST2 (add32, u64, u64, u64, __rv_add32 (a, b)) /* { dg-final { scan-assembler {_add32:\s+add32\ta0,a0,a1\s+ret} } } */
TEST2 (add64, u64, u64, u64, __rv_uadd64 (a, b)) /* { dg-final { scan-assembler {_add64:\s+add64\ta0,a0,a1\s+ret} } } */
TEST1 (bitrevi, ux, ux, __rv_bitrev (a, 63)) /* { dg-final { scan-assembler {_bitrevi:\s+bitrevi\ta0,a0,63\s+ret} } } */
TEST2 (cras32, u64, u64, u64, __rv_cras32 (a, b)) /* { dg-final { scan-assembler {_cras32:\s+cras32\ta0,a0,a1\s+ret} } } */
TEST2 (crsa32, u64, u64, u64, __rv_crsa32 (a, b)) /* { dg-final { scan-assembler {_crsa32:\s+crsa32\ta0,a0,a1\s+ret} } } */
TEST3 (fsrw, u32, u32, u32, u32, __rv_fsrw (a, b, c)) /* { dg-final { scan-assembler {_fsrw:\s+fsrw\ta0,a0,a2,a1\s+ret} } } */
TEST2 (insb, ux, ux, ux, __rv_insb (a, b, 7)) /* { dg-final { scan-assembler {_insb:\s+insb\ta0,a1,7\s+ret} } } */
TEST1 (kabs32, s64, s64, __rv_kabs32 (a)) /* { dg-final { scan-assembler {_kabs32:\s+kabs32\ta0,a0\s+ret} } } */
TEST2 (kadd32, s64, s64, s64, __rv_kadd32 (a, b)) /* { dg-final { scan-assembler {_kadd32:\s+kadd32\ta0,a0,a1\s+ret} } } */
TEST2 (kadd64, s64, s64, s64, __rv_kadd64 (a, b)) /* { dg-final { scan-assembler {_kadd64:\s+kadd64\ta0,a0,a1\s+ret} } } */
TEST2 (kcras32, s64, s64, s64, __rv_kcras32 (a, b)) /* { dg-final { scan-assembler {_kcras32:\s+kcras32\ta0,a0,a1\s+ret} } } */
TEST2 (kcrsa32, s64, s64, s64, __rv_kcrsa32 (a, b)) /* { dg-final { scan-assembler {_kcrsa32:\s+kcrsa32\ta0,a0,a1\s+ret} } } */
TEST3 (kdmabb16, s64, s64, u64, u64, __rv_kdmabb16 (a, b, c)) /* { dg-final { scan-assembler {_kdmabb16:\s+kdmabb16\ta0,a1,a2\s+ret} } } */
TEST3 (kdmabt16, s64, s64, u64, u64, __rv_kdmabt16 (a, b, c)) /* { dg-final { scan-assembler {_kdmabt16:\s+kdmabt16\ta0,a1,a2\s+ret} } } */
TEST3 (kdmatt16, s64, s64, u64, u64, __rv_kdmatt16 (a, b, c)) /* { dg-final { scan-assembler {_kdmatt16:\s+kdmatt16\ta0,a1,a2\s+ret} } } */
TEST2 (kdmbb16, s64, u64, u64, __rv_kdmbb16 (a, b)) /* { dg-final { scan-assembler {_kdmbb16:\s+kdmbb16\ta0,a0,a1\s+ret} } } */
TEST2 (kdmbt16, s64, u64, u64, __rv_kdmbt16 (a, b)) /* { dg-final { scan-assembler {_kdmbt16:\s+kdmbt16\ta0,a0,a1\s+ret} } } */
TEST2 (kdmtt16, s64, u64, u64, __rv_kdmtt16 (a, b)) /* { dg-final { scan-assembler {_kdmtt16:\s+kdmtt16\ta0,a0,a1\s+ret} } } */
TEST2 (khmbb16, s64, u64, u64, __rv_khmbb16 (a, b)) /* { dg-final { scan-assembler {_khmbb16:\s+khmbb16\ta0,a0,a1\s+ret} } } */
TEST2 (khmbt16, s64, u64, u64, __rv_khmbt16 (a, b)) /* { dg-final { scan-assembler {_khmbt16:\s+khmbt16\ta0,a0,a1\s+ret} } } */
TEST2 (khmtt16, s64, u64, u64, __rv_khmtt16 (a, b)) /* { dg-final { scan-assembler {_khmtt16:\s+khmtt16\ta0,a0,a1\s+ret} } } */
TEST3 (kmabb32, s64, s64, s64, s64, __rv_kmabb32 (a, b, c)) /* { dg-final { scan-assembler {_kmabb32:\s+kmabb32\ta0,a1,a2\s+ret} } } */
TEST3 (kmabt32, s64, s64, s64, s64, __rv_kmabt32 (a, b, c)) /* { dg-final { scan-assembler {_kmabt32:\s+kmabt32\ta0,a1,a2\s+ret} } } */
TEST3 (kmadrs32, s64, s64, s64, s64, __rv_kmadrs32 (a, b, c)) /* { dg-final { scan-assembler {_kmadrs32:\s+kmadrs32\ta0,a1,a2\s+ret} } } */
TEST3 (kmads32, s64, s64, s64, s64, __rv_kmads32 (a, b, c)) /* { dg-final { scan-assembler {_kmads32:\s+kmads32\ta0,a1,a2\s+ret} } } */
TEST3 (kmar64, s64, s64, sx, sx, __rv_kmar64 (a, b, c)) /* { dg-final { scan-assembler {_kmar64:\s+kmar64\ta0,a1,a2\s+ret} } } */
TEST3 (kmatt32, s64, s64, s64, s64, __rv_kmatt32 (a, b, c)) /* { dg-final { scan-assembler {_kmatt32:\s+kmatt32\ta0,a1,a2\s+ret} } } */
TEST3 (kmaxda32, s64, s64, s64, s64, __rv_kmaxda32 (a, b, c)) /* { dg-final { scan-assembler {_kmaxda32:\s+kmaxda32\ta0,a1,a2\s+ret} } } */
TEST3 (kmaxds32, s64, s64, s64, s64, __rv_kmaxds32 (a, b, c)) /* { dg-final { scan-assembler {_kmaxds32:\s+kmaxds32\ta0,a1,a2\s+ret} } } */
TEST2 (kmda32, s64, s64, s64, __rv_kmda32 (a, b)) /* { dg-final { scan-assembler {_kmda32:\s+kmda32\ta0,a0,a1\s+ret} } } */
TEST3 (kmsda32, s64, s64, s64, s64, __rv_kmsda32 (a, b, c)) /* { dg-final { scan-assembler {_kmsda32:\s+kmsda32\ta0,a1,a2\s+ret} } } */
TEST3 (kmsr64, s64, s64, sx, sx, __rv_kmsr64 (a, b, c)) /* { dg-final { scan-assembler {_kmsr64:\s+kmsr64\ta0,a1,a2\s+ret} } } */
TEST3 (kmsxda32, s64, s64, s64, s64, __rv_kmsxda32 (a, b, c)) /* { dg-final { scan-assembler {_kmsxda32:\s+kmsxda32\ta0,a1,a2\s+ret} } } */
TEST2 (kmxda32, s64, s64, s64, __rv_kmxda32 (a, b)) /* { dg-final { scan-assembler {_kmxda32:\s+kmxda32\ta0,a0,a1\s+ret} } } */
TEST2 (ksll32, s64, s64, u32, __rv_ksll32 (a, b)) /* { dg-final { scan-assembler {_ksll32:\s+ksll32\ta0,a0,a1\s+ret} } } */
TEST1 (kslli32, s64, s64, __rv_ksll32 (a, 31)) /* { dg-final { scan-assembler {_kslli32:\s+kslli32\ta0,a0,31\s+ret} } } */
TEST2 (kslra32, s64, s64, s32, __rv_kslra32 (a, b)) /* { dg-final { scan-assembler {_kslra32:\s+kslra32\ta0,a0,a1\s+ret} } } */
TEST2 (kslra32_u, s64, s64, s32, __rv_kslra32_u (a, b)) /* { dg-final { scan-assembler {_kslra32_u:\s+kslra32\.u\ta0,a0,a1\s+ret} } } */
TEST2 (kstas32, s64, s64, s64, __rv_kstas32 (a, b)) /* { dg-final { scan-assembler {_kstas32:\s+kstas32\ta0,a0,a1\s+ret} } } */
TEST2 (kstsa32, s64, s64, s64, __rv_kstsa32 (a, b)) /* { dg-final { scan-assembler {_kstsa32:\s+kstsa32\ta0,a0,a1\s+ret} } } */
TEST2 (ksub32, s64, s64, s64, __rv_ksub32 (a, b)) /* { dg-final { scan-assembler {_ksub32:\s+ksub32\ta0,a0,a1\s+ret} } } */
TEST2 (ksub64, s64, s64, s64, __rv_ksub64 (a, b)) /* { dg-final { scan-assembler {_ksub64:\s+ksub64\ta0,a0,a1\s+ret} } } */
TEST2 (pkbb32, u64, u64, u64, __rv_pkbb32 (a, b)) /* { dg-final { scan-assembler {_pkbb32:\s+pkbb32\ta0,a0,a1\s+ret} } } */
TEST2 (pkbt32, u64, u64, u64, __rv_pkbt32 (a, b)) /* { dg-final { scan-assembler {_pkbt32:\s+pkbt32\ta0,a0,a1\s+ret} } } */
TEST2 (pktb32, u64, u64, u64, __rv_pktb32 (a, b)) /* { dg-final { scan-assembler {_pktb32:\s+pktb32\ta0,a0,a1\s+ret} } } */
TEST2 (pktt32, u64, u64, u64, __rv_pktt32 (a, b)) /* { dg-final { scan-assembler {_pktt32:\s+pktt32\ta0,a0,a1\s+ret} } } */
TEST2 (radd32, s64, s64, s64, __rv_radd32 (a, b)) /* { dg-final { scan-assembler {_radd32:\s+radd32\ta0,a0,a1\s+ret} } } */
TEST2 (radd64, s64, s64, s64, __rv_radd64 (a, b)) /* { dg-final { scan-assembler {_radd64:\s+radd64\ta0,a0,a1\s+ret} } } */
TEST2 (rcras32, s64, s64, s64, __rv_rcras32 (a, b)) /* { dg-final { scan-assembler {_rcras32:\s+rcras32\ta0,a0,a1\s+ret} } } */
TEST2 (rcrsa32, s64, s64, s64, __rv_rcrsa32 (a, b)) /* { dg-final { scan-assembler {_rcrsa32:\s+rcrsa32\ta0,a0,a1\s+ret} } } */
TEST2 (rstas32, s64, s64, s64, __rv_rstas32 (a, b)) /* { dg-final { scan-assembler {_rstas32:\s+rstas32\ta0,a0,a1\s+ret} } } */
TEST2 (rstsa32, s64, s64, s64, __rv_rstsa32 (a, b)) /* { dg-final { scan-assembler {_rstsa32:\s+rstsa32\ta0,a0,a1\s+ret} } } */
TEST2 (rsub32, s64, s64, s64, __rv_rsub32 (a, b)) /* { dg-final { scan-assembler {_rsub32:\s+rsub32\ta0,a0,a1\s+ret} } } */
TEST2 (rsub64, s64, s64, s64, __rv_rsub64 (a, b)) /* { dg-final { scan-assembler {_rsub64:\s+rsub64\ta0,a0,a1\s+ret} } } */
TEST2 (sll32, u64, u64, u32, __rv_sll32 (a, b)) /* { dg-final { scan-assembler {_sll32:\s+sll32\ta0,a0,a1\s+ret} } } */
TEST1 (slli32, u64, u64, __rv_sll32 (a, 31)) /* { dg-final { scan-assembler {_slli32:\s+slli32\ta0,a0,31\s+ret} } } */
TEST2 (smal, s64, s64, ux, __rv_smal (a, b)) /* { dg-final { scan-assembler {_smal:\s+smal\ta0,a0,a1\s+ret} } } */
TEST3 (smalbb, s64, s64, ux, ux, __rv_smalbb (a, b, c)) /* { dg-final { scan-assembler {_smalbb:\s+smalbb\ta0,a1,a2\s+ret} } } */
TEST3 (smalbt, s64, s64, ux, ux, __rv_smalbt (a, b, c)) /* { dg-final { scan-assembler {_smalbt:\s+smalbt\ta0,a1,a2\s+ret} } } */
TEST3 (smalda, s64, s64, ux, ux, __rv_smalda (a, b, c)) /* { dg-final { scan-assembler {_smalda:\s+smalda\ta0,a1,a2\s+ret} } } */
TEST3 (smaldrs, s64, s64, ux, ux, __rv_smaldrs (a, b, c)) /* { dg-final { scan-assembler {_smaldrs:\s+smaldrs\ta0,a1,a2\s+ret} } } */
TEST3 (smalds, s64, s64, ux, ux, __rv_smalds (a, b, c)) /* { dg-final { scan-assembler {_smalds:\s+smalds\ta0,a1,a2\s+ret} } } */
TEST3 (smaltt, s64, s64, ux, ux, __rv_smaltt (a, b, c)) /* { dg-final { scan-assembler {_smaltt:\s+smaltt\ta0,a1,a2\s+ret} } } */
TEST3 (smalxda, s64, s64, ux, ux, __rv_smalxda (a, b, c)) /* { dg-final { scan-assembler {_smalxda:\s+smalxda\ta0,a1,a2\s+ret} } } */
TEST3 (smalxds, s64, s64, ux, ux, __rv_smalxds (a, b, c)) /* { dg-final { scan-assembler {_smalxds:\s+smalxds\ta0,a1,a2\s+ret} } } */
TEST3 (smar64, s64, s64, sx, sx, __rv_smar64 (a, b, c)) /* { dg-final { scan-assembler {_smar64:\s+smar64\ta0,a1,a2\s+ret} } } */
TEST2 (smax32, s64, s64, s64, __rv_smax32 (a, b)) /* { dg-final { scan-assembler {_smax32:\s+smax32\ta0,a0,a1\s+ret} } } */
TEST2 (smbt32, s64, s64, s64, __rv_smbt32 (a, b)) /* { dg-final { scan-assembler {_smbt32:\s+smbt32\ta0,a0,a1\s+ret} } } */
TEST2 (smdrs32, s64, s64, s64, __rv_smdrs32 (a, b)) /* { dg-final { scan-assembler {_smdrs32:\s+smdrs32\ta0,a0,a1\s+ret} } } */
TEST2 (smds32, s64, s64, s64, __rv_smds32 (a, b)) /* { dg-final { scan-assembler {_smds32:\s+smds32\ta0,a0,a1\s+ret} } } */
TEST2 (smin32, s64, s64, s64, __rv_smin32 (a, b)) /* { dg-final { scan-assembler {_smin32:\s+smin32\ta0,a0,a1\s+ret} } } */
TEST3 (smslda, s64, s64, ux, ux, __rv_smslda (a, b, c)) /* { dg-final { scan-assembler {_smslda:\s+smslda\ta0,a1,a2\s+ret} } } */
TEST3 (smslxda, s64, s64, ux, ux, __rv_smslxda (a, b, c)) /* { dg-final { scan-assembler {_smslxda:\s+smslxda\ta0,a1,a2\s+ret} } } */
TEST3 (smsr64, s64, s64, sx, sx, __rv_smsr64 (a, b, c)) /* { dg-final { scan-assembler {_smsr64:\s+smsr64\ta0,a1,a2\s+ret} } } */
TEST2 (smtt32, s64, s64, s64, __rv_smtt32 (a, b)) /* { dg-final { scan-assembler {_smtt32:\s+smtt32\ta0,a0,a1\s+ret} } } */
TEST2 (smxds32, s64, s64, s64, __rv_smxds32 (a, b)) /* { dg-final { scan-assembler {_smxds32:\s+smxds32\ta0,a0,a1\s+ret} } } */
TEST2 (sra32, s64, s64, u32, __rv_sra32 (a, b)) /* { dg-final { scan-assembler {_sra32:\s+sra32\ta0,a0,a1\s+ret} } } */
TEST2 (sra32_u, s64, s64, u32, __rv_sra32_u (a, b)) /* { dg-final { scan-assembler {_sra32_u:\s+sra32\.u\ta0,a0,a1\s+ret} } } */
TEST1 (srai_u, sx, sx, __rv_sra_u (a, 63)) /* { dg-final { scan-assembler {_srai_u:\s+srai\.u\ta0,a0,63\s+ret} } } */
TEST1 (srai32, s64, s64, __rv_sra32 (a, 31)) /* { dg-final { scan-assembler {_srai32:\s+srai32\ta0,a0,31\s+ret} } } */
TEST1 (srai32_u, s64, s64, __rv_sra32_u (a, 31)) /* { dg-final { scan-assembler {_srai32_u:\s+srai32\.u\ta0,a0,31\s+ret} } } */
TEST1 (sraiw_u, s32, s32, __rv_sraw_u (a, 31)) /* { dg-final { scan-assembler {_sraiw_u:\s+sraiw\.u\ta0,a0,31\s+ret} } } */
TEST2 (srl32, u64, u64, u32, __rv_srl32 (a, b)) /* { dg-final { scan-assembler {_srl32:\s+srl32\ta0,a0,a1\s+ret} } } */
TEST2 (srl32_u, u64, u64, u32, __rv_srl32_u (a, b)) /* { dg-final { scan-assembler {_srl32_u:\s+srl32\.u\ta0,a0,a1\s+ret} } } */
TEST1 (srli32, u64, u64, __rv_srl32 (a, 31)) /* { dg-final { scan-assembler {_srli32:\s+srli32\ta0,a0,31\s+ret} } } */
TEST1 (srli32_u, u64, u64, __rv_srl32_u (a, 31)) /* { dg-final { scan-assembler {_srli32_u:\s+srli32\.u\ta0,a0,31\s+ret} } } */
TEST2 (stas32, u64, u64, u64, __rv_stas32 (a, b)) /* { dg-final { scan-assembler {_stas32:\s+stas32\ta0,a0,a1\s+ret} } } */
TEST2 (stsa32, u64, u64, u64, __rv_stsa32 (a, b)) /* { dg-final { scan-assembler {_stsa32:\s+stsa32\ta0,a0,a1\s+ret} } } */
TEST2 (sub32, u64, u64, u64, __rv_sub32 (a, b)) /* { dg-final { scan-assembler {_sub32:\s+sub32\ta0,a0,a1\s+ret} } } */
TEST2 (sub64, u64, u64, u64, __rv_usub64 (a, b)) /* { dg-final { scan-assembler {_sub64:\s+sub64\ta0,a0,a1\s+ret} } } */
TEST2 (ukadd32, u64, u64, u64, __rv_ukadd32 (a, b)) /* { dg-final { scan-assembler {_ukadd32:\s+ukadd32\ta0,a0,a1\s+ret} } } */
TEST2 (ukadd64, u64, u64, u64, __rv_ukadd64 (a, b)) /* { dg-final { scan-assembler {_ukadd64:\s+ukadd64\ta0,a0,a1\s+ret} } } */
TEST2 (ukcras32, u64, u64, u64, __rv_ukcras32 (a, b)) /* { dg-final { scan-assembler {_ukcras32:\s+ukcras32\ta0,a0,a1\s+ret} } } */
TEST2 (ukcrsa32, u64, u64, u64, __rv_ukcrsa32 (a, b)) /* { dg-final { scan-assembler {_ukcrsa32:\s+ukcrsa32\ta0,a0,a1\s+ret} } } */
TEST3 (ukmar64, u64, u64, ux, ux, __rv_ukmar64 (a, b, c)) /* { dg-final { scan-assembler {_ukmar64:\s+ukmar64\ta0,a1,a2\s+ret} } } */
TEST3 (ukmsr64, u64, u64, ux, ux, __rv_ukmsr64 (a, b, c)) /* { dg-final { scan-assembler {_ukmsr64:\s+ukmsr64\ta0,a1,a2\s+ret} } } */
TEST2 (ukstas32, u64, u64, u64, __rv_ukstas32 (a, b)) /* { dg-final { scan-assembler {_ukstas32:\s+ukstas32\ta0,a0,a1\s+ret} } } */
TEST2 (ukstsa32, u64, u64, u64, __rv_ukstsa32 (a, b)) /* { dg-final { scan-assembler {_ukstsa32:\s+ukstsa32\ta0,a0,a1\s+ret} } } */
TEST2 (uksub32, u64, u64, u64, __rv_uksub32 (a, b)) /* { dg-final { scan-assembler {_uksub32:\s+uksub32\ta0,a0,a1\s+ret} } } */
TEST2 (uksub64, u64, u64, u64, __rv_uksub64 (a, b)) /* { dg-final { scan-assembler {_uksub64:\s+uksub64\ta0,a0,a1\s+ret} } } */
TEST3 (umar64, u64, u64, ux, ux, __rv_umar64 (a, b, c)) /* { dg-final { scan-assembler {_umar64:\s+umar64\ta0,a1,a2\s+ret} } } */
TEST2 (umax32, u64, u64, u64, __rv_umax32 (a, b)) /* { dg-final { scan-assembler {_umax32:\s+umax32\ta0,a0,a1\s+ret} } } */
TEST2 (umin32, u64, u64, u64, __rv_umin32 (a, b)) /* { dg-final { scan-assembler {_umin32:\s+umin32\ta0,a0,a1\s+ret} } } */
TEST3 (umsr64, u64, u64, ux, ux, __rv_umsr64 (a, b, c)) /* { dg-final { scan-assembler {_umsr64:\s+umsr64\ta0,a1,a2\s+ret} } } */
TEST2 (uradd32, u64, u64, u64, __rv_uradd32 (a, b)) /* { dg-final { scan-assembler {_uradd32:\s+uradd32\ta0,a0,a1\s+ret} } } */
TEST2 (uradd64, u64, u64, u64, __rv_uradd64 (a, b)) /* { dg-final { scan-assembler {_uradd64:\s+uradd64\ta0,a0,a1\s+ret} } } */
TEST2 (urcras32, u64, u64, u64, __rv_urcras32 (a, b)) /* { dg-final { scan-assembler {_urcras32:\s+urcras32\ta0,a0,a1\s+ret} } } */
TEST2 (urcrsa32, u64, u64, u64, __rv_urcrsa32 (a, b)) /* { dg-final { scan-assembler {_urcrsa32:\s+urcrsa32\ta0,a0,a1\s+ret} } } */
TEST2 (urstas32, u64, u64, u64, __rv_urstas32 (a, b)) /* { dg-final { scan-assembler {_urstas32:\s+urstas32\ta0,a0,a1\s+ret} } } */
TEST2 (urstsa32, u64, u64, u64, __rv_urstsa32 (a, b)) /* { dg-final { scan-assembler {_urstsa32:\s+urstsa32\ta0,a0,a1\s+ret} } } */
TEST2 (ursub32, u64, u64, u64, __rv_ursub32 (a, b)) /* { dg-final { scan-assembler {_ursub32:\s+ursub32\ta0,a0,a1\s+ret} } } */
TEST2 (ursub64, u64, u64, u64, __rv_ursub64 (a, b)) /* { dg-final { scan-assembler {_ursub64:\s+ursub64\ta0,a0,a1\s+ret} } } */
TEST2 (wext, sx, u64, u32, __rv_wext (a, b)) /* { dg-final { scan-assembler {_wext:\s+wext\ta0,a0,a1\s+ret} } } */
