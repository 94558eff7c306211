#include <stdio.h>

enum { SIZE = 5 };
char grid[SIZE][SIZE] = {{0, 1}, {0, 0, 1}, {1, 1, 1}};

void step(void) {
  char next[SIZE][SIZE];
  for (int y = 0; y < SIZE; y++)
    for (int x = 0; x < SIZE; x++) {
      int around = -grid[y][x];
      for (int i = 0; i < 9; i++) around += grid[(y + i / 3 + SIZE - 1) % SIZE][(x + i % 3 + SIZE - 1) % SIZE];
      next[y][x] = around == 3 || (around == 2 && grid[y][x]);
    }
  for (int i = 0; i < SIZE * SIZE; i++) grid[i / SIZE][i % SIZE] = next[i / SIZE][i % SIZE];
}

int main(void) {
  for (int i = 0; i < 4; i++) step();
  for (int i = 0; i < SIZE * SIZE; i++) printf("%c%s", grid[i / SIZE][i % SIZE] ? 'o' : '-', i % SIZE == SIZE - 1 ? "\n" : "");
}

/* { dg-output {\n-----\n} } */
/* { dg-output {--o--\n} } */
/* { dg-output {---o-\n} } */
/* { dg-output {-ooo-\n} } */
/* { dg-output {-----\n$} } */
