/* The vectorizer knows no target, so the standard names of an overlay are enough for it.  */
/* { dg-options "-O3 --md=$srcdir/support/names.md" } */
_Alignas (16) int a[64], b[64];

void shifts (void) { for (int i = 0; i < 64; i++) a[i] <<= b[i]; }
void broadcasts (int x) { for (int i = 0; i < 64; i++) a[i] += x; }
void counts (int x, int step) { for (int i = 0; i < 64; i++) a[i] = x, x += step; }
int sums (void) { int s = 0; for (int i = 0; i < 64; i++) s += a[i]; return s; }
/* { dg-final { scan-assembler {shifts:.*# vashlv4si3.*\nbroadcasts:.*# vec_duplicatev4si.*# addv4si3.*\ncounts:} } } */
/* { dg-final { scan-assembler {counts:.*# vec_seriesv4si.*\nsums:.*# reduc_plus_scal_v4si} } } */
