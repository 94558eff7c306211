/* The call becomes a plain store while fre is within its loop, and still changes what the load reads. */
/* { dg-do run } */
/* { dg-options "-O2" } */
__attribute__((noipa)) int sum(int count) {
  int cells[2] = {1, 2}, total = 0;
  unsigned long size[1] = {0};
  do {
    size[count - count] = sizeof(int);
    __builtin_memmove(&cells[1], &count, *(unsigned long *)__builtin_assume_aligned(size, 4));
    total += cells[0] + cells[1];
  } while (--count);
  return total;
}

int main(void) { return sum(3) != 9; }
