/* A loop that tests at the top is placed so that its only jump is the one that enters it. */
/* { dg-do compile } */
/* { dg-options "-O1 -fno-tree-ch" } */
/* { dg-final { scan-assembler-not {(?s)(\.L[0-9]+):.*\tj\t\1\n} } } */
/* { dg-final { scan-assembler {(?s)(\.L[0-9]+):.*\tb[a-z]+\t[a-z0-9,]+\1\n} } } */

int more(void);
void work(void);

void loop(void) {
  while (more())
    work();
}
