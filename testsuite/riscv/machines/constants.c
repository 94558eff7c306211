/* Each way of building an integer gives the value that the assembler puts in a table.  */
#include "support/check.h"

#define AROUND(X, n) X (n) X (~(n)) X ((n) + 0x7ff) X ((n) - 0x801)
#define SHIFTED(X, n) AROUND (X, n) AROUND (X, n << 11) AROUND (X, n << 20) AROUND (X, n << 31) AROUND (X, n << 52)
#define ALL(X) \
  SHIFTED (X, 1ull) SHIFTED (X, 0xfffull) SHIFTED (X, 0x7ffff800ull) SHIFTED (X, 0xffffffffull) \
  SHIFTED (X, 0x80000001ull) SHIFTED (X, 0x12345678ull * 9) SHIFTED (X, 0x9e3779b97f4a7c15ull)

#define ENTRY(n) n,
const volatile unsigned long long table[] = { ALL (ENTRY) };
const volatile unsigned long long *next = table;

OPAQUE void same (unsigned long long wide, int word, short half)
{
  CHECK (wide == *next && word == (int) *next && half == (short) *next);
  next++;
}

int main (void)
{
#define PASS(n) same (n, (int) (n), (short) (n));
  ALL (PASS)
}
