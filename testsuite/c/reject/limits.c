/* Just past the limits of docs/limits.md.  */

int aligned __attribute__ ((aligned (1 << 29)));               /* { dg-error "exceeds maximum 268435456" } */
typedef char lanes __attribute__ ((vector_size (1 << 17)));    /* { dg-error "up to 65536" } */

#define FIVE "i" (1), "i" (2), "i" (3), "i" (4), "i" (5)

void
f (int x)
{
  int ranges[1 << 25] = { [0 ... 1 << 24] = x };               /* { dg-error "more than 16777216 elements" } */
  asm ("" : : FIVE, FIVE, FIVE, FIVE, FIVE, FIVE, "i" (0));    /* { dg-error "more than 30 operands" } */
}
