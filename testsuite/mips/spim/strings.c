#include <ctype.h>
#include <stdio.h>
#include <string.h>

int is_palindrome(const char *text) {
  char letters[64];
  int n = 0;
  for (; *text; text++)
    if (isalpha(*text)) letters[n++] = tolower(*text);
  for (int i = 0; i < n / 2; i++)
    if (letters[i] != letters[n - 1 - i]) return 0;
  return 1;
}

int main(void) {
  char line[64] = "Never odd";
  strcat(line, " or even");
  printf("%s: %d %d, %zu long, from '%s'\n", line, is_palindrome(line), is_palindrome("MIPS"), strlen(line), strstr(line, "or"));
  for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) printf("%c%.2s|", toupper(*word), word + 1);
  printf("\n");
}

/* { dg-output {\nNever odd or even: 1 0, 17 long, from 'or even'\n} } */
/* { dg-output {Nev\|Odd\|Or\|Eve\|\n$} } */
