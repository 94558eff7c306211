/* { dg-do run { target riscv*-*-linux* } } */
register char *thread __asm__("tp");

int main(void) {
  register char *stack __asm__("sp");
  register long pinned __asm__("a3") = 20;
  char *original = thread, local;
  thread += 16;
  long moved = thread - original;
  thread = original;
  __asm__("addi a3,a3,1" : "+r"(pinned));
  return moved != 16 || thread != __builtin_thread_pointer() || pinned != 21 || (unsigned long)&local - (unsigned long)stack > 256;
}
