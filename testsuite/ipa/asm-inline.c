/* 'asm inline' counts as one instruction, however many lines it has. */
/* { dg-options "-Os" } */
/* { dg-final { scan-assembler-not {\tmarked\n} } } */
/* { dg-final { scan-assembler-times {\tplain\n} 3 } } */
#define TEN "#\n#\n#\n#\n#\n#\n#\n#\n#\n#\n"
static void marked(void) { __asm__ inline(TEN TEN TEN TEN); }
static void plain(void) { __asm__(TEN TEN TEN TEN); }
void f(void) { marked(), plain(), marked(), plain(), marked(), plain(); }
