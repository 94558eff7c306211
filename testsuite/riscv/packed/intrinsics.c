/* Of the instructions that RV32 and RV64 share, each is all that its intrinsic becomes. */
/* { dg-levels -march=rv32imcp -march=rv64imcp } */
/* { dg-options "-O2 -fno-asynchronous-unwind-tables" } */
#include "support/intrinsics.h"

TEST2 (add16, ux, ux, ux, __rv_add16 (a, b)) /* { dg-final { scan-assembler {_add16:\s+add16\ta0,a0,a1\s+ret} } } */
TEST2 (add8, ux, ux, ux, __rv_add8 (a, b)) /* { dg-final { scan-assembler {_add8:\s+add8\ta0,a0,a1\s+ret} } } */
TEST2 (ave, sx, sx, sx, __rv_ave (a, b)) /* { dg-final { scan-assembler {_ave:\s+ave\ta0,a0,a1\s+ret} } } */
TEST2 (bitrev, ux, ux, u32, __rv_bitrev (a, b)) /* { dg-final { scan-assembler {_bitrev:\s+bitrev\ta0,a0,a1\s+ret} } } */
TEST3 (bpick, ux, ux, ux, ux, __rv_bpick (a, b, c)) /* { dg-final { scan-assembler {_bpick:\s+bpick\ta0,a0,a1,a2\s+ret} } } */
TEST1 (clo16, ux, ux, __rv_clo16 (a)) /* { dg-final { scan-assembler {_clo16:\s+clo16\ta0,a0\s+ret} } } */
TEST1 (clo32, ux, ux, __rv_clo32 (a)) /* { dg-final { scan-assembler {_clo32:\s+clo32\ta0,a0\s+ret} } } */
TEST1 (clo8, ux, ux, __rv_clo8 (a)) /* { dg-final { scan-assembler {_clo8:\s+clo8\ta0,a0\s+ret} } } */
TEST1 (clrs16, ux, ux, __rv_clrs16 (a)) /* { dg-final { scan-assembler {_clrs16:\s+clrs16\ta0,a0\s+ret} } } */
TEST1 (clrs32, ux, sx, __rv_clrs32 (a)) /* { dg-final { scan-assembler {_clrs32:\s+clrs32\ta0,a0\s+ret} } } */
TEST1 (clrs8, ux, ux, __rv_clrs8 (a)) /* { dg-final { scan-assembler {_clrs8:\s+clrs8\ta0,a0\s+ret} } } */
TEST1 (clz16, ux, ux, __rv_clz16 (a)) /* { dg-final { scan-assembler {_clz16:\s+clz16\ta0,a0\s+ret} } } */
TEST1 (clz32, ux, ux, __rv_clz32 (a)) /* { dg-final { scan-assembler {_clz32:\s+clz32\ta0,a0\s+ret} } } */
TEST1 (clz8, ux, ux, __rv_clz8 (a)) /* { dg-final { scan-assembler {_clz8:\s+clz8\ta0,a0\s+ret} } } */
TEST3 (cmix, ux, ux, ux, ux, __rv_cmix (a, b, c)) /* { dg-final { scan-assembler {_cmix:\s+cmix\ta0,a1,a0,a2\s+ret} } } */
TEST2 (cmpeq16, ux, ux, ux, __rv_cmpeq16 (a, b)) /* { dg-final { scan-assembler {_cmpeq16:\s+cmpeq16\ta0,a0,a1\s+ret} } } */
TEST2 (cmpeq8, ux, ux, ux, __rv_cmpeq8 (a, b)) /* { dg-final { scan-assembler {_cmpeq8:\s+cmpeq8\ta0,a0,a1\s+ret} } } */
TEST2 (cras16, ux, ux, ux, __rv_cras16 (a, b)) /* { dg-final { scan-assembler {_cras16:\s+cras16\ta0,a0,a1\s+ret} } } */
TEST2 (crsa16, ux, ux, ux, __rv_crsa16 (a, b)) /* { dg-final { scan-assembler {_crsa16:\s+crsa16\ta0,a0,a1\s+ret} } } */
TEST1 (kabs16, ux, ux, __rv_kabs16 (a)) /* { dg-final { scan-assembler {_kabs16:\s+kabs16\ta0,a0\s+ret} } } */
TEST1 (kabs8, ux, ux, __rv_kabs8 (a)) /* { dg-final { scan-assembler {_kabs8:\s+kabs8\ta0,a0\s+ret} } } */
TEST1 (kabsw, s32, s32, __rv_kabsw (a)) /* { dg-final { scan-assembler {_kabsw:\s+kabsw\ta0,a0\s+ret} } } */
TEST2 (kadd16, ux, ux, ux, __rv_kadd16 (a, b)) /* { dg-final { scan-assembler {_kadd16:\s+kadd16\ta0,a0,a1\s+ret} } } */
TEST2 (kadd8, ux, ux, ux, __rv_kadd8 (a, b)) /* { dg-final { scan-assembler {_kadd8:\s+kadd8\ta0,a0,a1\s+ret} } } */
TEST2 (kaddh, s32, s16, s16, __rv_kaddh (a, b)) /* { dg-final { scan-assembler {_kaddh:\s+kaddh\ta0,a0,a1\s+ret} } } */
TEST2 (kaddw, s32, s32, s32, __rv_kaddw (a, b)) /* { dg-final { scan-assembler {_kaddw:\s+kaddw\ta0,a0,a1\s+ret} } } */
TEST2 (kcras16, ux, ux, ux, __rv_kcras16 (a, b)) /* { dg-final { scan-assembler {_kcras16:\s+kcras16\ta0,a0,a1\s+ret} } } */
TEST2 (kcrsa16, ux, ux, ux, __rv_kcrsa16 (a, b)) /* { dg-final { scan-assembler {_kcrsa16:\s+kcrsa16\ta0,a0,a1\s+ret} } } */
TEST3 (kdmabb, s32, s32, u32, u32, __rv_kdmabb (a, b, c)) /* { dg-final { scan-assembler {_kdmabb:\s+kdmabb\ta0,a1,a2\s+ret} } } */
TEST3 (kdmabt, s32, s32, u32, u32, __rv_kdmabt (a, b, c)) /* { dg-final { scan-assembler {_kdmabt:\s+kdmabt\ta0,a1,a2\s+ret} } } */
TEST3 (kdmatt, s32, s32, u32, u32, __rv_kdmatt (a, b, c)) /* { dg-final { scan-assembler {_kdmatt:\s+kdmatt\ta0,a1,a2\s+ret} } } */
TEST2 (kdmbb, s32, u32, u32, __rv_kdmbb (a, b)) /* { dg-final { scan-assembler {_kdmbb:\s+kdmbb\ta0,a0,a1\s+ret} } } */
TEST2 (kdmbt, s32, u32, u32, __rv_kdmbt (a, b)) /* { dg-final { scan-assembler {_kdmbt:\s+kdmbt\ta0,a0,a1\s+ret} } } */
TEST2 (kdmtt, s32, u32, u32, __rv_kdmtt (a, b)) /* { dg-final { scan-assembler {_kdmtt:\s+kdmtt\ta0,a0,a1\s+ret} } } */
TEST2 (khm16, ux, ux, ux, __rv_khm16 (a, b)) /* { dg-final { scan-assembler {_khm16:\s+khm16\ta0,a0,a1\s+ret} } } */
TEST2 (khm8, ux, ux, ux, __rv_khm8 (a, b)) /* { dg-final { scan-assembler {_khm8:\s+khm8\ta0,a0,a1\s+ret} } } */
TEST2 (khmbb, s32, u32, u32, __rv_khmbb (a, b)) /* { dg-final { scan-assembler {_khmbb:\s+khmbb\ta0,a0,a1\s+ret} } } */
TEST2 (khmbt, s32, u32, u32, __rv_khmbt (a, b)) /* { dg-final { scan-assembler {_khmbt:\s+khmbt\ta0,a0,a1\s+ret} } } */
TEST2 (khmtt, s32, u32, u32, __rv_khmtt (a, b)) /* { dg-final { scan-assembler {_khmtt:\s+khmtt\ta0,a0,a1\s+ret} } } */
TEST2 (khmx16, ux, ux, ux, __rv_khmx16 (a, b)) /* { dg-final { scan-assembler {_khmx16:\s+khmx16\ta0,a0,a1\s+ret} } } */
TEST2 (khmx8, ux, ux, ux, __rv_khmx8 (a, b)) /* { dg-final { scan-assembler {_khmx8:\s+khmx8\ta0,a0,a1\s+ret} } } */
TEST3 (kmabb, sx, sx, ux, ux, __rv_kmabb (a, b, c)) /* { dg-final { scan-assembler {_kmabb:\s+kmabb\ta0,a1,a2\s+ret} } } */
TEST3 (kmabt, sx, sx, ux, ux, __rv_kmabt (a, b, c)) /* { dg-final { scan-assembler {_kmabt:\s+kmabt\ta0,a1,a2\s+ret} } } */
TEST3 (kmada, sx, sx, ux, ux, __rv_kmada (a, b, c)) /* { dg-final { scan-assembler {_kmada:\s+kmada\ta0,a1,a2\s+ret} } } */
TEST3 (kmadrs, sx, sx, ux, ux, __rv_kmadrs (a, b, c)) /* { dg-final { scan-assembler {_kmadrs:\s+kmadrs\ta0,a1,a2\s+ret} } } */
TEST3 (kmads, sx, sx, ux, ux, __rv_kmads (a, b, c)) /* { dg-final { scan-assembler {_kmads:\s+kmads\ta0,a1,a2\s+ret} } } */
TEST3 (kmatt, sx, sx, ux, ux, __rv_kmatt (a, b, c)) /* { dg-final { scan-assembler {_kmatt:\s+kmatt\ta0,a1,a2\s+ret} } } */
TEST3 (kmaxda, sx, sx, ux, ux, __rv_kmaxda (a, b, c)) /* { dg-final { scan-assembler {_kmaxda:\s+kmaxda\ta0,a1,a2\s+ret} } } */
TEST3 (kmaxds, sx, sx, ux, ux, __rv_kmaxds (a, b, c)) /* { dg-final { scan-assembler {_kmaxds:\s+kmaxds\ta0,a1,a2\s+ret} } } */
TEST2 (kmda, sx, ux, ux, __rv_kmda (a, b)) /* { dg-final { scan-assembler {_kmda:\s+kmda\ta0,a0,a1\s+ret} } } */
TEST3 (kmmac, sx, sx, sx, sx, __rv_kmmac (a, b, c)) /* { dg-final { scan-assembler {_kmmac:\s+kmmac\ta0,a1,a2\s+ret} } } */
TEST3 (kmmac_u, sx, sx, sx, sx, __rv_kmmac_u (a, b, c)) /* { dg-final { scan-assembler {_kmmac_u:\s+kmmac\.u\ta0,a1,a2\s+ret} } } */
TEST3 (kmmawb, sx, sx, sx, ux, __rv_kmmawb (a, b, c)) /* { dg-final { scan-assembler {_kmmawb:\s+kmmawb\ta0,a1,a2\s+ret} } } */
TEST3 (kmmawb_u, sx, sx, sx, ux, __rv_kmmawb_u (a, b, c)) /* { dg-final { scan-assembler {_kmmawb_u:\s+kmmawb\.u\ta0,a1,a2\s+ret} } } */
TEST3 (kmmawb2, sx, sx, sx, ux, __rv_kmmawb2 (a, b, c)) /* { dg-final { scan-assembler {_kmmawb2:\s+kmmawb2\ta0,a1,a2\s+ret} } } */
TEST3 (kmmawb2_u, sx, sx, sx, ux, __rv_kmmawb2_u (a, b, c)) /* { dg-final { scan-assembler {_kmmawb2_u:\s+kmmawb2\.u\ta0,a1,a2\s+ret} } } */
TEST3 (kmmawt, sx, sx, sx, ux, __rv_kmmawt (a, b, c)) /* { dg-final { scan-assembler {_kmmawt:\s+kmmawt\ta0,a1,a2\s+ret} } } */
TEST3 (kmmawt_u, sx, sx, sx, ux, __rv_kmmawt_u (a, b, c)) /* { dg-final { scan-assembler {_kmmawt_u:\s+kmmawt\.u\ta0,a1,a2\s+ret} } } */
TEST3 (kmmawt2, sx, sx, sx, ux, __rv_kmmawt2 (a, b, c)) /* { dg-final { scan-assembler {_kmmawt2:\s+kmmawt2\ta0,a1,a2\s+ret} } } */
TEST3 (kmmawt2_u, sx, sx, sx, ux, __rv_kmmawt2_u (a, b, c)) /* { dg-final { scan-assembler {_kmmawt2_u:\s+kmmawt2\.u\ta0,a1,a2\s+ret} } } */
TEST3 (kmmsb, sx, sx, sx, sx, __rv_kmmsb (a, b, c)) /* { dg-final { scan-assembler {_kmmsb:\s+kmmsb\ta0,a1,a2\s+ret} } } */
TEST3 (kmmsb_u, sx, sx, sx, sx, __rv_kmmsb_u (a, b, c)) /* { dg-final { scan-assembler {_kmmsb_u:\s+kmmsb\.u\ta0,a1,a2\s+ret} } } */
TEST2 (kmmwb2, sx, sx, ux, __rv_kmmwb2 (a, b)) /* { dg-final { scan-assembler {_kmmwb2:\s+kmmwb2\ta0,a0,a1\s+ret} } } */
TEST2 (kmmwb2_u, sx, sx, ux, __rv_kmmwb2_u (a, b)) /* { dg-final { scan-assembler {_kmmwb2_u:\s+kmmwb2\.u\ta0,a0,a1\s+ret} } } */
TEST2 (kmmwt2, sx, sx, ux, __rv_kmmwt2 (a, b)) /* { dg-final { scan-assembler {_kmmwt2:\s+kmmwt2\ta0,a0,a1\s+ret} } } */
TEST2 (kmmwt2_u, sx, sx, ux, __rv_kmmwt2_u (a, b)) /* { dg-final { scan-assembler {_kmmwt2_u:\s+kmmwt2\.u\ta0,a0,a1\s+ret} } } */
TEST3 (kmsda, sx, sx, ux, ux, __rv_kmsda (a, b, c)) /* { dg-final { scan-assembler {_kmsda:\s+kmsda\ta0,a1,a2\s+ret} } } */
TEST3 (kmsxda, sx, sx, ux, ux, __rv_kmsxda (a, b, c)) /* { dg-final { scan-assembler {_kmsxda:\s+kmsxda\ta0,a1,a2\s+ret} } } */
TEST2 (kmxda, sx, ux, ux, __rv_kmxda (a, b)) /* { dg-final { scan-assembler {_kmxda:\s+kmxda\ta0,a0,a1\s+ret} } } */
TEST2 (ksll16, ux, ux, u32, __rv_ksll16 (a, b)) /* { dg-final { scan-assembler {_ksll16:\s+ksll16\ta0,a0,a1\s+ret} } } */
TEST2 (ksll8, ux, ux, u32, __rv_ksll8 (a, b)) /* { dg-final { scan-assembler {_ksll8:\s+ksll8\ta0,a0,a1\s+ret} } } */
TEST1 (kslli16, ux, ux, __rv_ksll16 (a, 15)) /* { dg-final { scan-assembler {_kslli16:\s+kslli16\ta0,a0,15\s+ret} } } */
TEST1 (kslli8, ux, ux, __rv_ksll8 (a, 7)) /* { dg-final { scan-assembler {_kslli8:\s+kslli8\ta0,a0,7\s+ret} } } */
TEST1 (kslliw, s32, s32, __rv_ksllw (a, 31)) /* { dg-final { scan-assembler {_kslliw:\s+kslliw\ta0,a0,31\s+ret} } } */
TEST2 (ksllw, s32, s32, u32, __rv_ksllw (a, b)) /* { dg-final { scan-assembler {_ksllw:\s+ksllw\ta0,a0,a1\s+ret} } } */
TEST2 (kslra16, ux, ux, s32, __rv_kslra16 (a, b)) /* { dg-final { scan-assembler {_kslra16:\s+kslra16\ta0,a0,a1\s+ret} } } */
TEST2 (kslra16_u, ux, ux, s32, __rv_kslra16_u (a, b)) /* { dg-final { scan-assembler {_kslra16_u:\s+kslra16\.u\ta0,a0,a1\s+ret} } } */
TEST2 (kslra8, ux, ux, s32, __rv_kslra8 (a, b)) /* { dg-final { scan-assembler {_kslra8:\s+kslra8\ta0,a0,a1\s+ret} } } */
TEST2 (kslra8_u, ux, ux, s32, __rv_kslra8_u (a, b)) /* { dg-final { scan-assembler {_kslra8_u:\s+kslra8\.u\ta0,a0,a1\s+ret} } } */
TEST2 (kslraw, sx, s32, s32, __rv_kslraw (a, b)) /* { dg-final { scan-assembler {_kslraw:\s+kslraw\ta0,a0,a1\s+ret} } } */
TEST2 (kslraw_u, sx, s32, s32, __rv_kslraw_u (a, b)) /* { dg-final { scan-assembler {_kslraw_u:\s+kslraw\.u\ta0,a0,a1\s+ret} } } */
TEST2 (kstas16, ux, ux, ux, __rv_kstas16 (a, b)) /* { dg-final { scan-assembler {_kstas16:\s+kstas16\ta0,a0,a1\s+ret} } } */
TEST2 (kstsa16, ux, ux, ux, __rv_kstsa16 (a, b)) /* { dg-final { scan-assembler {_kstsa16:\s+kstsa16\ta0,a0,a1\s+ret} } } */
TEST2 (ksub16, ux, ux, ux, __rv_ksub16 (a, b)) /* { dg-final { scan-assembler {_ksub16:\s+ksub16\ta0,a0,a1\s+ret} } } */
TEST2 (ksub8, ux, ux, ux, __rv_ksub8 (a, b)) /* { dg-final { scan-assembler {_ksub8:\s+ksub8\ta0,a0,a1\s+ret} } } */
TEST2 (ksubh, s32, s16, s16, __rv_ksubh (a, b)) /* { dg-final { scan-assembler {_ksubh:\s+ksubh\ta0,a0,a1\s+ret} } } */
TEST2 (ksubw, s32, s32, s32, __rv_ksubw (a, b)) /* { dg-final { scan-assembler {_ksubw:\s+ksubw\ta0,a0,a1\s+ret} } } */
TEST2 (kwmmul, sx, sx, sx, __rv_kwmmul (a, b)) /* { dg-final { scan-assembler {_kwmmul:\s+kwmmul\ta0,a0,a1\s+ret} } } */
TEST2 (kwmmul_u, sx, sx, sx, __rv_kwmmul_u (a, b)) /* { dg-final { scan-assembler {_kwmmul_u:\s+kwmmul\.u\ta0,a0,a1\s+ret} } } */
TEST3 (maddr32, s32, s32, s32, s32, __rv_maddr32 (a, b, c)) /* { dg-final { scan-assembler {_maddr32:\s+maddr32\ta0,a1,a2\s+ret} } } */
TEST2 (max, sx, sx, sx, __rv_max (a, b)) /* { dg-final { scan-assembler {_max:\s+max\ta0,a0,a1\s+ret} } } */
TEST2 (maxw, s32, s32, s32, __rv_maxw (a, b)) /* { dg-final { scan-assembler {_maxw:\s+maxw\ta0,a0,a1\s+ret} } } */
TEST2 (min, sx, sx, sx, __rv_min (a, b)) /* { dg-final { scan-assembler {_min:\s+min\ta0,a0,a1\s+ret} } } */
TEST2 (minw, s32, s32, s32, __rv_minw (a, b)) /* { dg-final { scan-assembler {_minw:\s+minw\ta0,a0,a1\s+ret} } } */
TEST3 (msubr32, s32, s32, s32, s32, __rv_msubr32 (a, b, c)) /* { dg-final { scan-assembler {_msubr32:\s+msubr32\ta0,a1,a2\s+ret} } } */
TEST2 (mulr64, u64, u32, u32, __rv_mulr64 (a, b)) /* { dg-final { scan-assembler {_mulr64:\s+mulr64\ta0,a0,a1\s+ret} } } */
TEST2 (mulsr64, s64, s32, s32, __rv_mulsr64 (a, b)) /* { dg-final { scan-assembler {_mulsr64:\s+mulsr64\ta0,a0,a1\s+ret} } } */
TEST2 (pack, ux, ux, ux, __rv_pack (a, b)) /* { dg-final { scan-assembler {_pack:\s+pack\ta0,a0,a1\s+ret} } } */
TEST2 (packu, ux, ux, ux, __rv_packu (a, b)) /* { dg-final { scan-assembler {_packu:\s+packu\ta0,a0,a1\s+ret} } } */
TEST2 (pbsad, ux, ux, ux, __rv_pbsad (a, b)) /* { dg-final { scan-assembler {_pbsad:\s+pbsad\ta0,a0,a1\s+ret} } } */
TEST3 (pbsada, ux, ux, ux, ux, __rv_pbsada (a, b, c)) /* { dg-final { scan-assembler {_pbsada:\s+pbsada\ta0,a1,a2\s+ret} } } */
TEST2 (pkbb16, ux, ux, ux, __rv_pkbb16 (a, b)) /* { dg-final { scan-assembler {_pkbb16:\s+pkbb16\ta0,a0,a1\s+ret} } } */
TEST2 (pkbt16, ux, ux, ux, __rv_pkbt16 (a, b)) /* { dg-final { scan-assembler {_pkbt16:\s+pkbt16\ta0,a0,a1\s+ret} } } */
TEST2 (pktb16, ux, ux, ux, __rv_pktb16 (a, b)) /* { dg-final { scan-assembler {_pktb16:\s+pktb16\ta0,a0,a1\s+ret} } } */
TEST2 (pktt16, ux, ux, ux, __rv_pktt16 (a, b)) /* { dg-final { scan-assembler {_pktt16:\s+pktt16\ta0,a0,a1\s+ret} } } */
TEST2 (radd16, ux, ux, ux, __rv_radd16 (a, b)) /* { dg-final { scan-assembler {_radd16:\s+radd16\ta0,a0,a1\s+ret} } } */
TEST2 (radd8, ux, ux, ux, __rv_radd8 (a, b)) /* { dg-final { scan-assembler {_radd8:\s+radd8\ta0,a0,a1\s+ret} } } */
TEST2 (raddw, s32, s32, s32, __rv_raddw (a, b)) /* { dg-final { scan-assembler {_raddw:\s+raddw\ta0,a0,a1\s+ret} } } */
TEST2 (rcras16, ux, ux, ux, __rv_rcras16 (a, b)) /* { dg-final { scan-assembler {_rcras16:\s+rcras16\ta0,a0,a1\s+ret} } } */
TEST2 (rcrsa16, ux, ux, ux, __rv_rcrsa16 (a, b)) /* { dg-final { scan-assembler {_rcrsa16:\s+rcrsa16\ta0,a0,a1\s+ret} } } */
TEST1 (rev, ux, ux, __rv_rev (a)) /* { dg-final { scan-assembler {_rev:\s+rev\ta0,a0\s+ret} } } */
TEST1 (rev8_h, ux, ux, __rv_rev8h (a)) /* { dg-final { scan-assembler {_rev8_h:\s+rev8\.h\ta0,a0\s+ret} } } */
TEST2 (rstas16, ux, ux, ux, __rv_rstas16 (a, b)) /* { dg-final { scan-assembler {_rstas16:\s+rstas16\ta0,a0,a1\s+ret} } } */
TEST2 (rstsa16, ux, ux, ux, __rv_rstsa16 (a, b)) /* { dg-final { scan-assembler {_rstsa16:\s+rstsa16\ta0,a0,a1\s+ret} } } */
TEST2 (rsub16, ux, ux, ux, __rv_rsub16 (a, b)) /* { dg-final { scan-assembler {_rsub16:\s+rsub16\ta0,a0,a1\s+ret} } } */
TEST2 (rsub8, ux, ux, ux, __rv_rsub8 (a, b)) /* { dg-final { scan-assembler {_rsub8:\s+rsub8\ta0,a0,a1\s+ret} } } */
TEST2 (rsubw, s32, s32, s32, __rv_rsubw (a, b)) /* { dg-final { scan-assembler {_rsubw:\s+rsubw\ta0,a0,a1\s+ret} } } */
TEST1 (sclip16, ux, ux, __rv_sclip16 (a, 15)) /* { dg-final { scan-assembler {_sclip16:\s+sclip16\ta0,a0,15\s+ret} } } */
TEST1 (sclip32, sx, sx, __rv_sclip32 (a, 31)) /* { dg-final { scan-assembler {_sclip32:\s+sclip32\ta0,a0,31\s+ret} } } */
TEST1 (sclip8, ux, ux, __rv_sclip8 (a, 7)) /* { dg-final { scan-assembler {_sclip8:\s+sclip8\ta0,a0,7\s+ret} } } */
TEST2 (scmple16, ux, ux, ux, __rv_scmple16 (a, b)) /* { dg-final { scan-assembler {_scmple16:\s+scmple16\ta0,a0,a1\s+ret} } } */
TEST2 (scmple8, ux, ux, ux, __rv_scmple8 (a, b)) /* { dg-final { scan-assembler {_scmple8:\s+scmple8\ta0,a0,a1\s+ret} } } */
TEST2 (scmplt16, ux, ux, ux, __rv_scmplt16 (a, b)) /* { dg-final { scan-assembler {_scmplt16:\s+scmplt16\ta0,a0,a1\s+ret} } } */
TEST2 (scmplt8, ux, ux, ux, __rv_scmplt8 (a, b)) /* { dg-final { scan-assembler {_scmplt8:\s+scmplt8\ta0,a0,a1\s+ret} } } */
TEST2 (sll16, ux, ux, u32, __rv_sll16 (a, b)) /* { dg-final { scan-assembler {_sll16:\s+sll16\ta0,a0,a1\s+ret} } } */
TEST2 (sll8, ux, ux, u32, __rv_sll8 (a, b)) /* { dg-final { scan-assembler {_sll8:\s+sll8\ta0,a0,a1\s+ret} } } */
TEST1 (slli16, ux, ux, __rv_sll16 (a, 15)) /* { dg-final { scan-assembler {_slli16:\s+slli16\ta0,a0,15\s+ret} } } */
TEST1 (slli8, ux, ux, __rv_sll8 (a, 7)) /* { dg-final { scan-assembler {_slli8:\s+slli8\ta0,a0,7\s+ret} } } */
TEST3 (smaqa, sx, sx, ux, ux, __rv_smaqa (a, b, c)) /* { dg-final { scan-assembler {_smaqa:\s+smaqa\ta0,a1,a2\s+ret} } } */
TEST3 (smaqa_su, sx, sx, ux, ux, __rv_smaqa_su (a, b, c)) /* { dg-final { scan-assembler {_smaqa_su:\s+smaqa\.su\ta0,a1,a2\s+ret} } } */
TEST2 (smax16, ux, ux, ux, __rv_smax16 (a, b)) /* { dg-final { scan-assembler {_smax16:\s+smax16\ta0,a0,a1\s+ret} } } */
TEST2 (smax8, ux, ux, ux, __rv_smax8 (a, b)) /* { dg-final { scan-assembler {_smax8:\s+smax8\ta0,a0,a1\s+ret} } } */
TEST2 (smbb16, sx, ux, ux, __rv_smbb16 (a, b)) /* { dg-final { scan-assembler {_smbb16:\s+smbb16\ta0,a0,a1\s+ret} } } */
TEST2 (smbt16, sx, ux, ux, __rv_smbt16 (a, b)) /* { dg-final { scan-assembler {_smbt16:\s+smbt16\ta0,a0,a1\s+ret} } } */
TEST2 (smdrs, sx, ux, ux, __rv_smdrs (a, b)) /* { dg-final { scan-assembler {_smdrs:\s+smdrs\ta0,a0,a1\s+ret} } } */
TEST2 (smds, sx, ux, ux, __rv_smds (a, b)) /* { dg-final { scan-assembler {_smds:\s+smds\ta0,a0,a1\s+ret} } } */
TEST2 (smin16, ux, ux, ux, __rv_smin16 (a, b)) /* { dg-final { scan-assembler {_smin16:\s+smin16\ta0,a0,a1\s+ret} } } */
TEST2 (smin8, ux, ux, ux, __rv_smin8 (a, b)) /* { dg-final { scan-assembler {_smin8:\s+smin8\ta0,a0,a1\s+ret} } } */
TEST2 (smmul, sx, sx, sx, __rv_smmul (a, b)) /* { dg-final { scan-assembler {_smmul:\s+smmul\ta0,a0,a1\s+ret} } } */
TEST2 (smmul_u, sx, sx, sx, __rv_smmul_u (a, b)) /* { dg-final { scan-assembler {_smmul_u:\s+smmul\.u\ta0,a0,a1\s+ret} } } */
TEST2 (smmwb, sx, sx, ux, __rv_smmwb (a, b)) /* { dg-final { scan-assembler {_smmwb:\s+smmwb\ta0,a0,a1\s+ret} } } */
TEST2 (smmwb_u, sx, sx, ux, __rv_smmwb_u (a, b)) /* { dg-final { scan-assembler {_smmwb_u:\s+smmwb\.u\ta0,a0,a1\s+ret} } } */
TEST2 (smmwt, sx, sx, ux, __rv_smmwt (a, b)) /* { dg-final { scan-assembler {_smmwt:\s+smmwt\ta0,a0,a1\s+ret} } } */
TEST2 (smmwt_u, sx, sx, ux, __rv_smmwt_u (a, b)) /* { dg-final { scan-assembler {_smmwt_u:\s+smmwt\.u\ta0,a0,a1\s+ret} } } */
TEST2 (smtt16, sx, ux, ux, __rv_smtt16 (a, b)) /* { dg-final { scan-assembler {_smtt16:\s+smtt16\ta0,a0,a1\s+ret} } } */
TEST2 (smul16, s64, u32, u32, __rv_smul16 (a, b)) /* { dg-final { scan-assembler {_smul16:\s+smul16\ta0,a0,a1\s+ret} } } */
TEST2 (smul8, u64, u32, u32, __rv_smul8 (a, b)) /* { dg-final { scan-assembler {_smul8:\s+smul8\ta0,a0,a1\s+ret} } } */
TEST2 (smulx16, s64, u32, u32, __rv_smulx16 (a, b)) /* { dg-final { scan-assembler {_smulx16:\s+smulx16\ta0,a0,a1\s+ret} } } */
TEST2 (smulx8, u64, u32, u32, __rv_smulx8 (a, b)) /* { dg-final { scan-assembler {_smulx8:\s+smulx8\ta0,a0,a1\s+ret} } } */
TEST2 (smxds, sx, ux, ux, __rv_smxds (a, b)) /* { dg-final { scan-assembler {_smxds:\s+smxds\ta0,a0,a1\s+ret} } } */
TEST2 (sra_u, sx, sx, u32, __rv_sra_u (a, b)) /* { dg-final { scan-assembler {_sra_u:\s+sra\.u\ta0,a0,a1\s+ret} } } */
TEST2 (sra16, ux, ux, u32, __rv_sra16 (a, b)) /* { dg-final { scan-assembler {_sra16:\s+sra16\ta0,a0,a1\s+ret} } } */
TEST2 (sra16_u, ux, ux, u32, __rv_sra16_u (a, b)) /* { dg-final { scan-assembler {_sra16_u:\s+sra16\.u\ta0,a0,a1\s+ret} } } */
TEST2 (sra8, ux, ux, u32, __rv_sra8 (a, b)) /* { dg-final { scan-assembler {_sra8:\s+sra8\ta0,a0,a1\s+ret} } } */
TEST2 (sra8_u, ux, ux, u32, __rv_sra8_u (a, b)) /* { dg-final { scan-assembler {_sra8_u:\s+sra8\.u\ta0,a0,a1\s+ret} } } */
TEST1 (srai16, ux, ux, __rv_sra16 (a, 15)) /* { dg-final { scan-assembler {_srai16:\s+srai16\ta0,a0,15\s+ret} } } */
TEST1 (srai16_u, ux, ux, __rv_sra16_u (a, 15)) /* { dg-final { scan-assembler {_srai16_u:\s+srai16\.u\ta0,a0,15\s+ret} } } */
TEST1 (srai8, ux, ux, __rv_sra8 (a, 7)) /* { dg-final { scan-assembler {_srai8:\s+srai8\ta0,a0,7\s+ret} } } */
TEST1 (srai8_u, ux, ux, __rv_sra8_u (a, 7)) /* { dg-final { scan-assembler {_srai8_u:\s+srai8\.u\ta0,a0,7\s+ret} } } */
TEST2 (srl16, ux, ux, u32, __rv_srl16 (a, b)) /* { dg-final { scan-assembler {_srl16:\s+srl16\ta0,a0,a1\s+ret} } } */
TEST2 (srl16_u, ux, ux, u32, __rv_srl16_u (a, b)) /* { dg-final { scan-assembler {_srl16_u:\s+srl16\.u\ta0,a0,a1\s+ret} } } */
TEST2 (srl8, ux, ux, u32, __rv_srl8 (a, b)) /* { dg-final { scan-assembler {_srl8:\s+srl8\ta0,a0,a1\s+ret} } } */
TEST2 (srl8_u, ux, ux, u32, __rv_srl8_u (a, b)) /* { dg-final { scan-assembler {_srl8_u:\s+srl8\.u\ta0,a0,a1\s+ret} } } */
TEST1 (srli16, ux, ux, __rv_srl16 (a, 15)) /* { dg-final { scan-assembler {_srli16:\s+srli16\ta0,a0,15\s+ret} } } */
TEST1 (srli16_u, ux, ux, __rv_srl16_u (a, 15)) /* { dg-final { scan-assembler {_srli16_u:\s+srli16\.u\ta0,a0,15\s+ret} } } */
TEST1 (srli8, ux, ux, __rv_srl8 (a, 7)) /* { dg-final { scan-assembler {_srli8:\s+srli8\ta0,a0,7\s+ret} } } */
TEST1 (srli8_u, ux, ux, __rv_srl8_u (a, 7)) /* { dg-final { scan-assembler {_srli8_u:\s+srli8\.u\ta0,a0,7\s+ret} } } */
TEST2 (stas16, ux, ux, ux, __rv_stas16 (a, b)) /* { dg-final { scan-assembler {_stas16:\s+stas16\ta0,a0,a1\s+ret} } } */
TEST2 (stsa16, ux, ux, ux, __rv_stsa16 (a, b)) /* { dg-final { scan-assembler {_stsa16:\s+stsa16\ta0,a0,a1\s+ret} } } */
TEST2 (sub16, ux, ux, ux, __rv_sub16 (a, b)) /* { dg-final { scan-assembler {_sub16:\s+sub16\ta0,a0,a1\s+ret} } } */
TEST2 (sub8, ux, ux, ux, __rv_sub8 (a, b)) /* { dg-final { scan-assembler {_sub8:\s+sub8\ta0,a0,a1\s+ret} } } */
TEST1 (sunpkd810, ux, ux, __rv_sunpkd810 (a)) /* { dg-final { scan-assembler {_sunpkd810:\s+sunpkd810\ta0,a0\s+ret} } } */
TEST1 (sunpkd820, ux, ux, __rv_sunpkd820 (a)) /* { dg-final { scan-assembler {_sunpkd820:\s+sunpkd820\ta0,a0\s+ret} } } */
TEST1 (sunpkd830, ux, ux, __rv_sunpkd830 (a)) /* { dg-final { scan-assembler {_sunpkd830:\s+sunpkd830\ta0,a0\s+ret} } } */
TEST1 (sunpkd831, ux, ux, __rv_sunpkd831 (a)) /* { dg-final { scan-assembler {_sunpkd831:\s+sunpkd831\ta0,a0\s+ret} } } */
TEST1 (sunpkd832, ux, ux, __rv_sunpkd832 (a)) /* { dg-final { scan-assembler {_sunpkd832:\s+sunpkd832\ta0,a0\s+ret} } } */
TEST1 (swap8, ux, ux, __rv_swap8 (a)) /* { dg-final { scan-assembler {_swap8:\s+swap8\ta0,a0\s+ret} } } */
TEST1 (uclip16, ux, ux, __rv_uclip16 (a, 15)) /* { dg-final { scan-assembler {_uclip16:\s+uclip16\ta0,a0,15\s+ret} } } */
TEST1 (uclip32, ux, sx, __rv_uclip32 (a, 31)) /* { dg-final { scan-assembler {_uclip32:\s+uclip32\ta0,a0,31\s+ret} } } */
TEST1 (uclip8, ux, ux, __rv_uclip8 (a, 7)) /* { dg-final { scan-assembler {_uclip8:\s+uclip8\ta0,a0,7\s+ret} } } */
TEST2 (ucmple16, ux, ux, ux, __rv_ucmple16 (a, b)) /* { dg-final { scan-assembler {_ucmple16:\s+ucmple16\ta0,a0,a1\s+ret} } } */
TEST2 (ucmple8, ux, ux, ux, __rv_ucmple8 (a, b)) /* { dg-final { scan-assembler {_ucmple8:\s+ucmple8\ta0,a0,a1\s+ret} } } */
TEST2 (ucmplt16, ux, ux, ux, __rv_ucmplt16 (a, b)) /* { dg-final { scan-assembler {_ucmplt16:\s+ucmplt16\ta0,a0,a1\s+ret} } } */
TEST2 (ucmplt8, ux, ux, ux, __rv_ucmplt8 (a, b)) /* { dg-final { scan-assembler {_ucmplt8:\s+ucmplt8\ta0,a0,a1\s+ret} } } */
TEST2 (ukadd16, ux, ux, ux, __rv_ukadd16 (a, b)) /* { dg-final { scan-assembler {_ukadd16:\s+ukadd16\ta0,a0,a1\s+ret} } } */
TEST2 (ukadd8, ux, ux, ux, __rv_ukadd8 (a, b)) /* { dg-final { scan-assembler {_ukadd8:\s+ukadd8\ta0,a0,a1\s+ret} } } */
TEST2 (ukaddh, u32, u16, u16, __rv_ukaddh (a, b)) /* { dg-final { scan-assembler {_ukaddh:\s+ukaddh\ta0,a0,a1\s+ret} } } */
TEST2 (ukaddw, u32, u32, u32, __rv_ukaddw (a, b)) /* { dg-final { scan-assembler {_ukaddw:\s+ukaddw\ta0,a0,a1\s+ret} } } */
TEST2 (ukcras16, ux, ux, ux, __rv_ukcras16 (a, b)) /* { dg-final { scan-assembler {_ukcras16:\s+ukcras16\ta0,a0,a1\s+ret} } } */
TEST2 (ukcrsa16, ux, ux, ux, __rv_ukcrsa16 (a, b)) /* { dg-final { scan-assembler {_ukcrsa16:\s+ukcrsa16\ta0,a0,a1\s+ret} } } */
TEST2 (ukstas16, ux, ux, ux, __rv_ukstas16 (a, b)) /* { dg-final { scan-assembler {_ukstas16:\s+ukstas16\ta0,a0,a1\s+ret} } } */
TEST2 (ukstsa16, ux, ux, ux, __rv_ukstsa16 (a, b)) /* { dg-final { scan-assembler {_ukstsa16:\s+ukstsa16\ta0,a0,a1\s+ret} } } */
TEST2 (uksub16, ux, ux, ux, __rv_uksub16 (a, b)) /* { dg-final { scan-assembler {_uksub16:\s+uksub16\ta0,a0,a1\s+ret} } } */
TEST2 (uksub8, ux, ux, ux, __rv_uksub8 (a, b)) /* { dg-final { scan-assembler {_uksub8:\s+uksub8\ta0,a0,a1\s+ret} } } */
TEST2 (uksubh, u32, u16, u16, __rv_uksubh (a, b)) /* { dg-final { scan-assembler {_uksubh:\s+uksubh\ta0,a0,a1\s+ret} } } */
TEST2 (uksubw, u32, u32, u32, __rv_uksubw (a, b)) /* { dg-final { scan-assembler {_uksubw:\s+uksubw\ta0,a0,a1\s+ret} } } */
TEST3 (umaqa, ux, ux, ux, ux, __rv_umaqa (a, b, c)) /* { dg-final { scan-assembler {_umaqa:\s+umaqa\ta0,a1,a2\s+ret} } } */
TEST2 (umax16, ux, ux, ux, __rv_umax16 (a, b)) /* { dg-final { scan-assembler {_umax16:\s+umax16\ta0,a0,a1\s+ret} } } */
TEST2 (umax8, ux, ux, ux, __rv_umax8 (a, b)) /* { dg-final { scan-assembler {_umax8:\s+umax8\ta0,a0,a1\s+ret} } } */
TEST2 (umin16, ux, ux, ux, __rv_umin16 (a, b)) /* { dg-final { scan-assembler {_umin16:\s+umin16\ta0,a0,a1\s+ret} } } */
TEST2 (umin8, ux, ux, ux, __rv_umin8 (a, b)) /* { dg-final { scan-assembler {_umin8:\s+umin8\ta0,a0,a1\s+ret} } } */
TEST2 (umul16, u64, u32, u32, __rv_umul16 (a, b)) /* { dg-final { scan-assembler {_umul16:\s+umul16\ta0,a0,a1\s+ret} } } */
TEST2 (umul8, u64, u32, u32, __rv_umul8 (a, b)) /* { dg-final { scan-assembler {_umul8:\s+umul8\ta0,a0,a1\s+ret} } } */
TEST2 (umulx16, u64, u32, u32, __rv_umulx16 (a, b)) /* { dg-final { scan-assembler {_umulx16:\s+umulx16\ta0,a0,a1\s+ret} } } */
TEST2 (umulx8, u64, u32, u32, __rv_umulx8 (a, b)) /* { dg-final { scan-assembler {_umulx8:\s+umulx8\ta0,a0,a1\s+ret} } } */
TEST2 (uradd16, ux, ux, ux, __rv_uradd16 (a, b)) /* { dg-final { scan-assembler {_uradd16:\s+uradd16\ta0,a0,a1\s+ret} } } */
TEST2 (uradd8, ux, ux, ux, __rv_uradd8 (a, b)) /* { dg-final { scan-assembler {_uradd8:\s+uradd8\ta0,a0,a1\s+ret} } } */
TEST2 (uraddw, u32, u32, u32, __rv_uraddw (a, b)) /* { dg-final { scan-assembler {_uraddw:\s+uraddw\ta0,a0,a1\s+ret} } } */
TEST2 (urcras16, ux, ux, ux, __rv_urcras16 (a, b)) /* { dg-final { scan-assembler {_urcras16:\s+urcras16\ta0,a0,a1\s+ret} } } */
TEST2 (urcrsa16, ux, ux, ux, __rv_urcrsa16 (a, b)) /* { dg-final { scan-assembler {_urcrsa16:\s+urcrsa16\ta0,a0,a1\s+ret} } } */
TEST2 (urstas16, ux, ux, ux, __rv_urstas16 (a, b)) /* { dg-final { scan-assembler {_urstas16:\s+urstas16\ta0,a0,a1\s+ret} } } */
TEST2 (urstsa16, ux, ux, ux, __rv_urstsa16 (a, b)) /* { dg-final { scan-assembler {_urstsa16:\s+urstsa16\ta0,a0,a1\s+ret} } } */
TEST2 (ursub16, ux, ux, ux, __rv_ursub16 (a, b)) /* { dg-final { scan-assembler {_ursub16:\s+ursub16\ta0,a0,a1\s+ret} } } */
TEST2 (ursub8, ux, ux, ux, __rv_ursub8 (a, b)) /* { dg-final { scan-assembler {_ursub8:\s+ursub8\ta0,a0,a1\s+ret} } } */
TEST2 (ursubw, u32, u32, u32, __rv_ursubw (a, b)) /* { dg-final { scan-assembler {_ursubw:\s+ursubw\ta0,a0,a1\s+ret} } } */
TEST1 (wexti, sx, u64, __rv_wext (a, 31)) /* { dg-final { scan-assembler {_wexti:\s+wexti\ta0,a0,31\s+ret} } } */
TEST1 (zunpkd810, ux, ux, __rv_zunpkd810 (a)) /* { dg-final { scan-assembler {_zunpkd810:\s+zunpkd810\ta0,a0\s+ret} } } */
TEST1 (zunpkd820, ux, ux, __rv_zunpkd820 (a)) /* { dg-final { scan-assembler {_zunpkd820:\s+zunpkd820\ta0,a0\s+ret} } } */
TEST1 (zunpkd830, ux, ux, __rv_zunpkd830 (a)) /* { dg-final { scan-assembler {_zunpkd830:\s+zunpkd830\ta0,a0\s+ret} } } */
TEST1 (zunpkd831, ux, ux, __rv_zunpkd831 (a)) /* { dg-final { scan-assembler {_zunpkd831:\s+zunpkd831\ta0,a0\s+ret} } } */
TEST1 (zunpkd832, ux, ux, __rv_zunpkd832 (a)) /* { dg-final { scan-assembler {_zunpkd832:\s+zunpkd832\ta0,a0\s+ret} } } */
