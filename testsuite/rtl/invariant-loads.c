/* A load of a constant that may not exist stays under the test that guards it. */
/* { dg-do run } */
/* { dg-options "-O2 -fno-pie -no-pie" } */
extern const int absent __attribute__((weak));
const int short_table[2] = {1, 2};
extern const int table[] __asm__("short_table");

__attribute__((noipa)) int weigh(int *items, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++)
    sum = items[i] ? sum + absent * items[i] + items[i + 1] : sum ^ i;
  return sum;
}

__attribute__((noipa)) int weigh_far(int *items, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++)
    sum = items[i] ? sum + table[1000000] * items[i] + items[i + 1] : sum ^ i;
  return sum;
}

int zeros[8];

int main(void) { return weigh(zeros, 5) != 4 || weigh_far(zeros, 5) != 4; }
