/* $gp is computed only where the table is read, and reloaded only after a call that such a read follows. */
/* { dg-options "-O2 -fPIC" } */
/* { dg-final { scan-assembler-times {%hi\(_gp_disp\)} 2 } } */
/* { dg-final { scan-assembler-times {\tlw\t\$gp,} 1 } } */
/* { dg-final { scan-assembler {%call16\(other\)} } } */
/* { dg-final { scan-assembler {%got\(shared\)} } } */
/* { dg-final { scan-assembler {%tlsgd\(own\)} } } */

extern int shared, other(int);
__thread int own;

int leaf(int a) { return a + 1; }
int twice(void) { return other(other(shared)) + 1; }
int *address(void) { return &own; }
