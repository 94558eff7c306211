/* Runs the kernels beside unoptimized copies, at every alignment and with outputs that overlap the inputs.  */

#define NAME(name) name
#include "kernels.h"
#undef NAME
#pragma GCC optimize("O0")
#define NAME(name) plain_##name
#include "kernels.h"

_Alignas(8) short data[2][200];

int main(void) {
  for (int n = 0; n < 70; n += n < 9 ? 1 : 15)
    for (int at = 0; at < 6; at++) {
      for (int i = 0; i < 200; i++) data[0][i] = data[1][i] = i * i * 40503 + n;
      short *fast = data[0], *slow = data[1];
      if (dot((void *)fast, (signed char *)fast + at, n) != plain_dot((void *)slow, (signed char *)slow + at, n)) return 1;
      if (dot_halves(fast, fast + at, n) != plain_dot_halves(slow, slow + at, n)) return 2;
      if (distance((void *)fast, (void *)(fast + at), n) != plain_distance((void *)slow, (void *)(slow + at), n)) return 3;
      saturate(fast + at, fast + 2, fast + 100, n), plain_saturate(slow + at, slow + 2, slow + 100, n);
      average((void *)(fast + at), (void *)(fast + 2), (void *)(fast + 100), n);
      plain_average((void *)(slow + at), (void *)(slow + 2), (void *)(slow + 100), n);
      for (int i = 0; i < 200; i++)
        if (fast[i] != slow[i]) return 4;
    }
  return 0;
}
