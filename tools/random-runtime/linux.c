/* What a random program needs of the C library and of libgcc, on Linux. Debian has neither for RV32. */
#include <stddef.h>
#include <stdint-gcc.h>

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

void *memmove(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++) {
    size_t at = to < from ? i : size - 1 - i;
    ((char *)to)[at] = ((const char *)from)[at];
  }
  return to;
}

void *memcpy(void *to, const void *from, size_t size) { return memmove(to, from, size); }

void *memset(void *to, int byte, size_t size) {
  while (size--)
    ((char *)to)[size] = byte;
  return to;
}

#if __SIZEOF_LONG__ == 4
uint64_t __udivdi3(uint64_t dividend, uint64_t divisor) {
  uint64_t quotient = 0;
  for (int bit = 63; bit >= 0; bit--)
    if (dividend >> bit >= divisor) {
      dividend -= divisor << bit;
      quotient |= 1ull << bit;
    }
  return quotient;
}

static uint64_t magnitude(int64_t value) { return value < 0 ? -(uint64_t)value : (uint64_t)value; }

int64_t __divdi3(int64_t dividend, int64_t divisor) {
  uint64_t quotient = __udivdi3(magnitude(dividend), magnitude(divisor));
  return (dividend < 0) != (divisor < 0) ? -quotient : quotient;
}

uint64_t __umoddi3(uint64_t dividend, uint64_t divisor) { return dividend - __udivdi3(dividend, divisor) * divisor; }
int64_t __moddi3(int64_t dividend, int64_t divisor) { return dividend - __divdi3(dividend, divisor) * divisor; }
int __ucmpdi2(uint64_t a, uint64_t b) { return (a >= b) + (a > b); }
uint64_t __ashldi3(uint64_t value, int count) { return value << count; }
uint64_t __lshrdi3(uint64_t value, int count) { return value >> count; }
int64_t __ashrdi3(int64_t value, int count) { return value >> count; }
#endif
