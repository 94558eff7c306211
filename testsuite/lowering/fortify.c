/* The C library's checked functions learn the size of a buffer through its inline wrappers. */
/* { dg-do run } */
/* { dg-options "-O2 -D_FORTIFY_SOURCE=2" } */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

volatile int length = 8, expected;
char global[10];
void caught(int signal) { _exit(!expected); }
static inline size_t room(void *pointer) { return __builtin_object_size(pointer, 0); }

int main(void) {
  char local[8];
  signal(SIGABRT, caught);
  close(2);
  snprintf(global, sizeof global, "%d%s", 1234, "567");
  memcpy(local, global, length);
  expected = room(global + 3) == 7 && room(local + length) == (size_t)-1 && !strcmp(local, "1234567") && open("/dev/null", O_RDONLY) == 2;
  memcpy(local, global, length + 1);
  return 1 + local[0];
}
