/* A sum of floats keeps its order unless it may be regrouped.  */
/* { dg-options "-O3 -march=rv64gcv -fno-signed-zeros -fno-trapping-math" } */
/* { dg-levels -fno-associative-math -fassociative-math } */
float sum (float *x, int n) { float s = 0; for (int i = 0; i < n; i++) s += x[i]; return s; }
/* { dg-final { scan-assembler {\tvfredosum\.} { target { any-opts -fno-associative-math } } } } */
/* { dg-final { scan-assembler {\tvfadd\..*\tvfredusum\.} { target { any-opts -fassociative-math } } } } */
