/* Functions with other extensions than their unit's: selection, builtins, assembler macros and inlining.  */
/* { dg-do run } */
/* { dg-levels -O0 -O2 } */
/* { dg-options "-march=rv64gc_zbb" } */

#define TARGET(text) __attribute__ ((target (text)))
#define CHECK(condition) ((condition) ? (void) 0 : __builtin_trap ())

static inline __attribute__ ((always_inline)) unsigned long spread (unsigned long x) { return __builtin_riscv_orc_b (x); }

TARGET ("arch=+zba") long indexed (long a, long b) { return a + 4 * b; }
long plain (long a, long b) { return a + 4 * b + indexed (a, b); }
TARGET ("arch=rv64gc") __attribute__ ((noinline)) int counted (unsigned long x) { return __builtin_popcountl (x); }
TARGET ("cpu=c906fd") long vendor (long a, long b) { return a + 8 * b; }

/* The builtins of these extensions take ids that orc.b has in the unit.  */
TARGET ("arch=+zbc,+zknh,+xtheadbb;tune=rocket") unsigned long both (unsigned long x)
{
  return spread (x) ^ __builtin_riscv_clmul (x, 3) ^ __builtin_riscv_th_tstnbz (x);
}

TARGET ("arch=+zicond") long first (long c, long x) { return c ? x : 0; }
TARGET ("arch=+zicond,+zbs") long second (long c, long x) { return c ? 0 : x; }

int main (void)
{
  volatile long one = 1;
  CHECK (plain (one, 2) == 18 && counted (one * 7) == 3 && vendor (one, 2) == 17);
  CHECK (both (one) == ~3ul && spread (one << 8) == 0xff00);
  CHECK (first (one, 5) == 5 && second (one, 5) == 0);
  return 0;
}

/* { dg-final { scan-assembler-times {\msh2add} 1 { target { any-opts -O2 } } } } */
/* { dg-final { scan-assembler-times {th\.addsl} 1 { target { any-opts -O2 } } } } */
/* { dg-final { scan-assembler-not {\mcpop} } } */
/* { dg-final { scan-assembler-times {\.option arch, rv64i} 6 } } */
