#include <stdio.h>

void shift(char *text, int by) {
  for (; *text; text++)
    if (*text >= 'a' && *text <= 'z') *text = 'a' + (*text - 'a' + by + 26) % 26;
}

int main(void) {
  char secret[] = "veni, vidi, vici";
  shift(secret, 13);
  puts(secret);
  shift(secret, -13);
  puts(secret);
}

/* { dg-output {\nirav, ivqv, ivpv\n} } */
/* { dg-output {veni, vidi, vici\n$} } */
