#include <stdio.h>

int main(void) {
  int day, month, year, used, extra = -1;
  char name[16], initial, rest[32];
  double height;
  int got = sscanf(" 09/12/1906 Grace B 1.68e0 m, 0x1f", "%d/%d/%d %15s %c %lf%n %[^,], %i", &day, &month, &year, name,
                   &initial, &height, &used, rest, &extra);
  printf("%d: %04d-%02d-%02d %s %c. %.2f %s %d %d\n", got, year, month, day, name, initial, height, rest, used, extra);
  printf("%d %d %d\n", sscanf("abc", "%d", &day), sscanf("  ", "%d", &day), scanf("%d", &day));
}

/* { dg-output {\n8: 1906-12-09 Grace B\. 1\.68 m 26 31\n} } */
/* { dg-output {0 -1 -1\n$} } */
