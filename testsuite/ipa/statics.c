/* { dg-do run } */
/* { dg-additional-options "-fdump-ipa-reference" } */
/* { dg-final { scan-ipa-dump "(?n); table is never written" reference } } */
/* { dg-final { scan-ipa-dump "(?n); passed is never written" reference } } */
/* { dg-final { scan-ipa-dump-times "is never written" 2 reference } } */
/* { dg-final { scan-assembler-not "unread" } } */

#define OUT_OF_LINE __attribute__((noinline))
static int table[] = {1, 2, 3}, passed[] = {4, 5}, changed[] = {6, 7}, pointed_to = 8, left = 9, right = 10, unread[4];
int *pointer = &pointed_to;
volatile int one = 1;

OUT_OF_LINE int second(const int *p) { return p[1]; }
OUT_OF_LINE void clear(int *p) { p[1] = 0; }

int main(void) {
  unread[one] = 1;
  clear(changed);
  *pointer = 0;
  *(one ? &left : &right) = 0;
  return table[one] != 2 || second(passed) != 5 || changed[1] || pointed_to || left || right != 10;
}
