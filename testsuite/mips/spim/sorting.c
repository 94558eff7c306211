#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void bubble_sort(int *a, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j + 1 < n - i; j++)
      if (a[j] > a[j + 1]) {
        int kept = a[j];
        a[j] = a[j + 1], a[j + 1] = kept;
      }
}

int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

int main(void) {
  int a[] = {31, -4, 15, 9, 26, -53, 58, 9, 7}, b[9], key = 26;
  memcpy(b, a, sizeof a);
  bubble_sort(a, 9);
  qsort(b, 9, sizeof *b, descending);
  for (int i = 0; i < 9; i++) printf("%d/%d ", a[i], b[i]);
  printf("\n26 is at %d\n", (int)((int *)bsearch(&key, b, 9, sizeof *b, descending) - b));
}

/* { dg-output {\n-53/58 -4/31 7/26 9/15 9/9 15/9 26/7 31/-4 58/-53 \n} } */
/* { dg-output {26 is at 2\n$} } */
