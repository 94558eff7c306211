#include <stdio.h>

int main(void) {
  printf("Hello, world!\n");
  puts("Tabs\tand \\ and \"quotes\" # not a comment; caf\xc3\xa9");
  return 0;
}

/* { dg-output {\nHello, world!\n} } */
/* { dg-output {Tabs\tand \\ and "quotes" # not a comment; café\n$} } */
