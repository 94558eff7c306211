/* The loop never computes x + 2, so its overflow says nothing about x, though unswitching tests it beforehand. */
/* { dg-do run } */
/* { dg-options "-O3" } */

__attribute__((noipa)) int count(int *flags, int *items, int n, int x, int y) {
  int large = 0;
  for (int i = 0; i < n; i++) {
    if (flags[i]) {
      if (x + 2 < y) items[i] += 3;
      else flags[i] ^= items[i + 1];
    }
    if (((items[i] & 1) | 0x7ffffffe) <= x) large++;
  }
  return large;
}

int flags[11], items[11];

int main(void) { return count(flags, items, 10, 0x7fffffff, 5) != 10; }
