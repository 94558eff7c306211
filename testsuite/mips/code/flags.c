/* The flags that take instructions away.  */
/* { dg-additional-options "-mno-check-zero-division -mno-imadd -mips32 -mfp32 -mabi=32 -mhard-float" } */
/* { dg-final { scan-assembler-times {\tdiv\t} 1 } } */
/* { dg-final { scan-assembler-not {\t(teq|madd|seb)\t} } } */

int both (int a, int b) { return a / b + a % b; }
long long accumulate (long long sum, int a, int b) { return sum + (long long) a * b; }
int extend (int a) { return (signed char) a; }
