/* CHECK, and what a program needs to run without a C library.  */

#define CHECK(condition) ((condition) ? (void) 0 : __builtin_trap ())
#define OPAQUE __attribute__ ((noipa))
#define COUNT(array) (sizeof (array) / sizeof (array)[0])

/* The value, with all that the optimizer knows of it forgotten.  */
#define HIDE(value) ({ __typeof__ (value) volatile hidden = (value); hidden; })

#if __riscv_xlen == 32
__asm__ (".globl _start\n"
         "_start:\n"
         ".option push\n.option norelax\nlla gp, __global_pointer$\n.option pop\n"
         "call main\nli a7, 93\necall");

void *memset (void *to, int byte, __SIZE_TYPE__ size)
{
  while (size--)
    ((volatile char *) to)[size] = byte;
  return to;
}

void *memcpy (void *to, const void *from, __SIZE_TYPE__ size)
{
  while (size--)
    ((volatile char *) to)[size] = ((const char *) from)[size];
  return to;
}
#endif
