/* GNU vectors, and short copies and fills, use scalable vectors with a constant length.  */
/* { dg-options "-O2 -march=rv64gcv -mstrict-align" } */
/* { dg-final { scan-assembler-times {\tvadd\.vv\t} 1 } } */
/* { dg-final { scan-assembler-times {\tvle8\.v\t} 1 } } */
/* { dg-final { scan-assembler-times {\tvse8\.v\t} 2 } } */
/* { dg-final { scan-assembler-not {\t(sb|call|tail)\t|sp} } } */

typedef int four __attribute__((vector_size(16)));

void add(four *sum, const four *a, const four *b) { *sum = *a + *b; }
void copy(char *to, const char *from) { __builtin_memcpy(to, from, 45); }
void fill(char *to, int byte) { __builtin_memset(to, byte, 100); }

/* A short loop is vectorized before it can be unrolled.  */
/* { dg-final { scan-assembler-times {\tvsub\.vv\t} 1 } } */
void subtract(int *restrict a, const int *b) {
  for (int i = 0; i < 8; i++) a[i] -= b[i];
}
