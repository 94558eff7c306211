/* How a random program starts, prints and ends on Linux. */
#if defined __riscv
enum { WRITE = 64, EXIT = 93 };

static void system_call(long number, long first, long second, long third) {
  register long a0 __asm__("a0") = first, a1 __asm__("a1") = second, a2 __asm__("a2") = third;
  register long a7 __asm__("a7") = number;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

__asm__(".globl _start\n_start:\n.option push\n.option norelax\nlla gp,__global_pointer$\n.option pop\ntail run");
#elif defined __i386__
enum { WRITE = 4, EXIT = 1 };

static void system_call(long number, long first, long second, long third) {
  __asm__ volatile("int $0x80" : "+a"(number) : "b"(first), "c"(second), "d"(third) : "memory");
}

__asm__(".globl _start\n_start:\ncall run");
#elif defined __x86_64__
enum { WRITE = 1, EXIT = 60 };

static void system_call(long number, long first, long second, long third) {
  __asm__ volatile("syscall" : "+a"(number) : "D"(first), "S"(second), "d"(third) : "rcx", "r11", "memory");
}

__asm__(".globl _start\n_start:\ncall run");
#elif defined __mips__
enum { WRITE = 4004, EXIT = 4001 };

static void system_call(long number, long first, long second, long third) {
  register long v0 __asm__("$2") = number, a0 __asm__("$4") = first, a1 __asm__("$5") = second, a2 __asm__("$6") = third;
  __asm__ volatile("syscall"
                   : "+r"(v0)
                   : "r"(a0), "r"(a1), "r"(a2)
                   : "$3", "$7", "$8", "$9", "$10", "$11", "$12", "$13", "$14", "$15", "$24", "$25", "hi", "lo", "memory");
}

/* A function expects its address in $25, and room for four arguments. */
__asm__(".globl __start\n__start:\nlui $25,%hi(run)\naddiu $25,%lo(run)\naddiu $sp,-16\njr $25");
#else
#error "no system calls for this machine"
#endif

int main(void);

void run(void) { system_call(EXIT, main(), 0, 0); }

int putchar(int character) {
  char byte = character;
  system_call(WRITE, 1, (long)&byte, 1);
  return character;
}
