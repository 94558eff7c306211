#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int *steps = NULL, count = 0, room = 0, peak = 0;
  for (int n = 27; n != 1; n = n % 2 ? 3 * n + 1 : n / 2) {
    if (count == room) steps = realloc(steps, (room = 2 * room + 1) * sizeof *steps);
    assert(steps != NULL);
    steps[count++] = n;
  }
  for (int i = 0; i < count; i++) peak = steps[i] > peak ? steps[i] : peak;
  printf("%d steps from %d, peak %d\n", count, steps[0], peak);
  free(steps);
  exit(EXIT_SUCCESS);
}

/* { dg-output {\n111 steps from 27, peak 9232\n$} } */
