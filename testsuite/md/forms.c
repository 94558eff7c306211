/* { dg-options "-O2 -march=rv64gc_xshapes --md=$srcdir/support/forms.md -fdump-tree-optimized" } */

#if __riscv_xforms != 1002000 || !defined __riscv_zba || FORMS_WIDE != 7 || defined FORMS_NARROW
#error the extension lacks a property
#endif

void texts (void) { text (5), text (6); }
/* { dg-final { scan-assembler-times "# definitions 2 1 2 4 second\n\t# square\n" 2 } } */
/* { dg-final { scan-assembler {# text 5 -5 100% unique (\d+)\n.*# text 6 -6 100% unique (?!\1\n)\d+\n} } } */

void loads_the_address (char *p) { address (p + 24); }
/* { dg-final { scan-assembler {addi\t(\w+),a0,24\n\t# address 0?\(\1\)} } } */

void choices (long x) { choice (3), choice (-3), choice (x); }
/* { dg-final { scan-assembler "# positive 3\n\t# negative -3\n\t# register a0\n" } } */

void compact (long x) { rows (0), rows (9), rows (x); }
/* { dg-final { scan-assembler "# row 0\n\t# row 9\n\t# computed row 2\n" } } */

long properties (long x) { return probe_const (x) + probe_const (x) + probe_volatile (x) + probe_volatile (x); }
/* { dg-final { scan-tree-dump-times {= builtin\.\d+\.const _0} 1 optimized } } */
/* { dg-final { scan-tree-dump-times {= builtin\.\d+\.any} 2 optimized } } */

long subtracts (long a, long b) { return a - b; }
long evaluated (void) { return difference (1300, 66); }
/* { dg-final { scan-assembler {subtracts:[^:]*# earliest} } } */
/* { dg-final { scan-assembler-not "# later" } } */
/* { dg-final { scan-assembler {\tli\ta0,1234\n} } } */

int fails (unsigned long x) { return __builtin_popcountl (x); }
/* { dg-final { scan-assembler-not "# text 999" } } */
