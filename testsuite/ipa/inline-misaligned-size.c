/* A load that has to go byte by byte is larger than a call.  */
/* { dg-options "-Os -mstrict-align" } */
/* { dg-final { scan-assembler-times {\mlbu\M} 8 } } */

struct unaligned { unsigned long long value; } __attribute__((packed));
static unsigned long long read(const void *p) { return ((const struct unaligned *)p)->value; }

int same(const void *a, const void *b, const void *c) { return read(a) == read(b) + read(c); }
