/* What the examples need in order to check themselves. They use no C library, since few machines have one for RV32. */

/* Keeps the optimizer from seeing the arguments of the checks. */
#define KEEP __attribute__ ((noipa))

/* In main: fails with the line's number as the status. */
#define CHECK(condition) do { if (!(condition)) return __LINE__; } while (0)

#if __riscv_xlen == 32
int main (void);

void
_start (void)
{
  __asm__ volatile (".option push\n\t.option norelax\n\tla gp,__global_pointer$\n\t.option pop");
  int result = main ();
  register int status __asm__ ("a0") = result;
  __asm__ volatile ("li a7,93\n\tecall" : : "r" (status) : "a7");
}
#endif
