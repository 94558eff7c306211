#include <stdbool.h>
#include <stdio.h>

int columns[8];

bool is_safe(int row, int column) {
  for (int i = 0; i < row; i++)
    if (columns[i] == column || columns[i] - column == row - i || column - columns[i] == row - i) return false;
  return true;
}

int solutions(int row, int size) {
  int count = row == size;
  for (int column = 0; row < size && column < size; column++)
    if (is_safe(row, column)) columns[row] = column, count += solutions(row + 1, size);
  return count;
}

int main(void) { printf("%d %d %d\n", solutions(0, 4), solutions(0, 5), solutions(0, 6)); }

/* { dg-output {\n2 10 4\n$} } */
