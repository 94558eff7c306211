/* Loops that are left scalar at any price, and pragmas that change nothing.  */
/* { dg-options "-O3 -march=rv64gcv -fvect-cost-model=unlimited -fopt-info-vec-all=remarks" } */
void scatters (int *restrict a, int *at, int n) { for (int i = 0; i < n; i++) a[at[i]] = i; }
void leaves (int *restrict a, int *b, int n) { for (int i = 0; i < n; i++) { if (!b[i]) break; a[i] = 1; } }
void carries (int *restrict a, int *b, int n) { int last = 0; for (int i = 0; i < n; i++) a[i] = last, last = b[i]; }
void straight (int *restrict a, int *b) { a[0] += b[0], a[1] += b[1], a[2] += b[2], a[3] += b[3]; }
/* { dg-final { scan-file remarks {:3:\d+: missed.*:4:\d+: missed.*:5:\d+: missed} } } */

void
pragmas (int *restrict a, int *b, int n)
{
#pragma GCC novector
  for (int i = 0; i < n; i++) a[i] += b[i];
#pragma GCC ivdep
  for (int i = 0; i < n; i++) a[i + 1] = a[i] * b[i];
}
/* { dg-final { scan-file remarks {:13:\d+: optimized} } } */
/* { dg-final { scan-file remarks {:15:\d+: missed} } } */
/* { dg-final { scan-file-times remarks optimized 1 } } */
/* { dg-final { scan-assembler-times {\tvadd\.} 1 } } */
