/* None of these needs a loop.  */
/* { dg-options "-O2" } */
int final_value (int n) { int s = 1; for (int i = 0; i < n; i++) s += 3; return s; }
int unrolled (const int *p) { int s = 0; for (int i = 0; i < 4; i++) s += p[i] << i; return s; }
void fill (char *p, int n) { for (int i = 0; i < n; i++) p[i] = ' '; }
void copy (char *restrict p, const char *q, unsigned long n) { while (n--) *p++ = *q++; }

/* { dg-final { scan-assembler-not {\t(lbu|sb|bne)\t} } } */
/* { dg-final { scan-assembler-times {\tlw\t} 4 } } */
/* { dg-final { scan-assembler "memset" } } */
/* { dg-final { scan-assembler "memcpy" } } */
