/* A long copy is a loop, a short one is not, and neither calls a library. */
/* { dg-final { scan-assembler-not {\mcall\M|memcpy|memset} } } */
/* { dg-final { scan-assembler-times {ld\.u32} 1 } } */
/* { dg-final { scan-assembler-times {ld\.u16} 3 } } */

struct long_one { int words[1000]; };
struct short_one { short halves[3]; };

void copy_long(struct long_one *to, struct long_one *from) { *to = *from; }
void copy_short(struct short_one *to, struct short_one *from) { *to = *from; }
void clear(char *to, unsigned long count) { __builtin_memset(to, 0, count); }
