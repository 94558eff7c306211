/* A trap handler, special registers, ldmst, atomics and the operands of asm. */
/* { dg-levels "-O0 -g -mcpu=tc27xx" "-O2 -mcpu=tc27xx" } */
#include "../support/check.h"

enum { TRAP_VECTORS = 0xfe24 };
static volatile int traps;

KEEP void count_trap(void) {
  __asm__ volatile("mov %%d4,0; mov.a %%a4,0" ::: "d4", "a4");
  traps++;
}

__attribute__((interrupt_handler, used)) void on_system_call(void) { count_trap(); }

/* A system call is a trap of class 6. */
extern char vectors[];
__asm__(".text; .balign 256; vectors: .space 6 * 32; j on_system_call");

int main(void) {
  unsigned usual = __builtin_tricore_mfcr(TRAP_VECTORS);
  __builtin_tricore_mtcr(TRAP_VECTORS, (unsigned)vectors);
  register int number __asm__("d4") = 44;
  register char *pointer __asm__("a4") = vectors;
  __asm__ volatile("syscall 0" : "+d"(number), "+a"(pointer) : : "memory");
  CHECK(traps == 1 && number == 44 && pointer == vectors);
  __builtin_tricore_mtcr(TRAP_VECTORS, usual);

  static unsigned word = 0xffff;
  __builtin_tricore_ldmst(&word, __builtin_tricore_imask(5, traps + 3, 8));
  CHECK(word == 0xf05f);

  unsigned expected = 0;
  CHECK(!__atomic_compare_exchange_n(&word, &expected, 1, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) && expected == 0xf05f);
  CHECK(__atomic_fetch_add(&word, 1, __ATOMIC_SEQ_CST) == 0xf05f && word == 0xf060);
  CHECK(__atomic_exchange_n((char *)&word + 1, 2, __ATOMIC_RELAXED) == (char)0xf0 && word == 0x260);

  long long pair = 0x100000002;
  __asm__("madd %A0,%A0,%1,%1; add %H0,%L0" : "+d"(pair) : "d"(traps + 2));
  CHECK(pair == 0xc0000000b);
}
