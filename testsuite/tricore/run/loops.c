/* Hardware loops, stepping addresses, and more live values than either bank holds. */
#include "../support/check.h"

KEEP long long dot(const int *a, const int *b, int count) {
  long long sum = 0;
  for (int i = 0; i < count; i++)
    sum += (long long)a[i] * b[i];
  return sum;
}

KEEP int find(const short *values, unsigned count, short wanted) {
  for (unsigned i = 0; i < count; i++)
    if (values[i] == wanted)
      return i;
  return -1;
}

KEEP void reverse(double *to, const double *from, int count) {
  while (count--)
    *--to = *from++;
}

#define TWELVE(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11)
#define DECLARE(n) const int *pointer##n = rows[n]; unsigned long long sum##n = n;
#define STEP(n) sum##n = sum##n * 3 + *pointer##n++;
#define ADD(n) +sum##n

KEEP unsigned long long crowded(const int **rows, int count) {
  TWELVE(DECLARE)
  for (int i = 0; i < count; i++) {
    TWELVE(STEP)
  }
  return TWELVE(ADD);
}

int main(void) {
  static const int numbers[] = {0x7fffffff, -3, 5};
  CHECK(dot(numbers, numbers, 0) == 0 && dot(numbers, numbers, 1) == 0x3fffffff00000001);
  CHECK(dot(numbers, numbers, 3) == 0x3fffffff00000001 + 34);
  static const short halves[] = {4, -5, 6};
  CHECK(find(halves, 3, 6) == 2 && find(halves, 2, 6) == -1 && find(halves, 0, 4) == -1);
  double reversed[3];
  reverse(reversed + 3, (double[]){1, 2, 3}, 3);
  CHECK(reversed[0] == 3 && reversed[2] == 1);
  const int *rows[12];
  for (int i = 0; i < 12; i++)
    rows[i] = numbers;
  CHECK(crowded(rows, 3) == 66 * 27 + 12 * (9 * 0x7fffffffull - 9 + 5));
}
