#include <stdio.h>

struct student {
  char name[12];
  float marks[3];
};

struct student roll[] = {{"Ada", {91.5, 88, 97}}, {"Alan", {72, 65.25, 80}}, {"Grace", {55, 61, 49.5}}};
struct student *last = &roll[2];

double mean(struct student s) { return (s.marks[0] + s.marks[1] + s.marks[2]) / 3.0; }

char letter(double mark) {
  switch ((int)mark / 10) {
  case 10: case 9: return 'A';
  case 8: return 'B';
  case 7: return 'C';
  case 6: return 'D';
  case 5: return 'E';
  default: return 'F';
  }
}

int main(void) {
  for (struct student *s = roll; s <= last; s++) printf("%-8s%6.2f %c\n", s->name, mean(*s), letter(mean(*s)));
}

/* { dg-output {\nAda      92\.17 A\n} } */
/* { dg-output {Alan     72\.42 C\n} } */
/* { dg-output {Grace    55\.17 E\n$} } */
