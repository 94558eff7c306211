#include <stdio.h>

/* Here and in other programs, a function or variable has the name of an instruction. */
int move(int discs, char from, char to, char spare) {
  if (discs == 0) return 0;
  int before = move(discs - 1, from, spare, to);
  printf("%c%c ", from, to);
  return before + 1 + move(discs - 1, spare, to, from);
}

int main(void) { printf("in %d moves\n", move(3, 'A', 'C', 'B')); }

/* { dg-output {\nAC AB CB AC BA BC AC in 7 moves\n$} } */
