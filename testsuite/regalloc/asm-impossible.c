/* { dg-do compile } */
/* { dg-levels -O0 -O2 } */

#define FOUR(n) "r"(p[n]), "r"(p[n + 1]), "r"(p[n + 2]), "r"(p[n + 3])

void too_many(long *p) {
  __asm__("" : : FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16) /* { dg-error "not enough registers" } */
          : "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11");
}

void out_of_range(void) {
  __asm__("" : : "I"(5000)); /* { dg-error "impossible constraint" } */
}
