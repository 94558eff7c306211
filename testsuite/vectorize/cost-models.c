/* The second loop needs a check for overlap, and the third gets no faster.  */
/* { dg-options "-march=rv64gcv -fopt-info-vec=done -fopt-info-vec-missed=missed" } */
/* { dg-levels "-O3 -fvect-cost-model=very-cheap" -O3 "-O2 -fvect-cost-model=cheap" "-O2 -fvect-cost-model=dynamic" "-O2 -fvect-cost-model=unlimited" } */
void apart (int *restrict a, int *b, int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }
void checked (int *a, int *b, int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }
void slow (long *a, long n) { for (long i = 0; i < n; i++) a[9 * i + 18] = a[9 * i]; }

/* { dg-final { scan-file done {:4:\d+: optimized: loop vectorized} } } */
/* { dg-final { scan-file done {:5:\d+: optimized} { target { any-opts -fvect-cost-model=cheap -fvect-cost-model=dynamic -fvect-cost-model=unlimited } } } } */
/* { dg-final { scan-file done {:5:\d+: optimized} { target { { any-opts -O3 } && { no-opts -fvect-cost-model=very-cheap } } } } } */
/* { dg-final { scan-file missed {:5:\d+: missed} { target { any-opts -fvect-cost-model=very-cheap } } } } */
/* { dg-final { scan-file done {:6:\d+: optimized} { target { any-opts -fvect-cost-model=unlimited } } } } */
/* { dg-final { scan-file missed {:6:\d+: missed} { target { no-opts -fvect-cost-model=unlimited } } } } */
