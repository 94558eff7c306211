/* Unrolling gives `inner` two lifetimes, and the second reuses an address that was computed in the first. */
/* { dg-do run } */
/* { dg-options "-O3" } */

__attribute__((noinline, const)) char *aligned(char *start) { return start + (-(__UINTPTR_TYPE__)start & 7); }

__attribute__((noipa)) void fill(char *to, int byte) {
  for (int i = 0; i < 40; i++) to[i] = byte;
}

int main(void) {
#pragma GCC unroll 2
  for (int i = 0; i < 2; i++) {
    char outer[64];
    if (i) fill(outer, 1);
    {
      char inner[64];
      fill(aligned(inner), 2);
    }
    if (i && outer[20] != 1) return 1;
  }
  return 0;
}
