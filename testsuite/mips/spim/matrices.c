#include <stdio.h>

int a[3][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 10}}, b[3][3] = {{2, 0, -1}, {1, 3, 2}, {0, -2, 5}};

void mult(int n, int c[n][n], int x[n][n], int y[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      c[i][j] = 0;
      for (int k = 0; k < n; k++) c[i][j] += x[i][k] * y[k][j];
    }
}

int main(void) {
  int c[3][3];
  mult(3, c, a, b);
  for (int i = 0; i < 3; i++) printf("[%4d %-4d %+d]\n", c[i][0], c[i][1], c[i][2]);
}

/* { dg-output {\n\[   4 0    \+18\]\n} } */
/* { dg-output {\[  13 3    \+36\]\n} } */
/* { dg-output {\[  22 4    \+59\]\n$} } */
