/* <stdlib.h>, and the way into main and out of it. */
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* What a shell reports for SIGABRT. */
enum { ABORTED = 134 };
enum { MOST_EXIT_HANDLERS = 32 };
/* The stack has the megabyte above this. */
#define HEAP_END ((char *)0xa1300000)

typedef void (*Handler)(void);
extern Handler __init_array_start[], __init_array_end[], __fini_array_start[], __fini_array_end[];
extern char __heap_start[];

int main(int count, char **arguments);
_Noreturn void _exit(int status);

static Handler exit_handlers[MOST_EXIT_HANDLERS];
static int exit_handler_count;

void __run_program(void) {
  static char *arguments[] = {"", NULL};
  for (Handler *constructor = __init_array_start; constructor != __init_array_end; constructor++)
    (*constructor)();
  exit(main(1, arguments));
}

int atexit(Handler handler) {
  if (exit_handler_count == MOST_EXIT_HANDLERS)
    return -1;
  exit_handlers[exit_handler_count++] = handler;
  return 0;
}

void exit(int status) {
  while (exit_handler_count > 0)
    exit_handlers[--exit_handler_count]();
  for (Handler *destructor = __fini_array_end; destructor != __fini_array_start;)
    (*--destructor)();
  _exit(status);
}

void abort(void) { _exit(ABORTED); }

/* Blocks are cut from the heap in order, each after its size. Only the last one can be given back. */
static uint64_t *heap = (uint64_t *)__heap_start;

static uint64_t *end_of(uint64_t *block) { return block + (block[-1] + 7) / 8; }

void *malloc(size_t size) {
  if (size + 16ull > (size_t)(HEAP_END - (char *)heap))
    return NULL;
  uint64_t *block = heap + 1;
  block[-1] = size;
  heap = end_of(block);
  return block;
}

void free(void *block) {
  if (block && end_of(block) == heap)
    heap = (uint64_t *)block - 1;
}

void *calloc(size_t count, size_t size) {
  void *block = __builtin_mul_overflow(count, size, &size) ? NULL : malloc(size);
  return block ? memset(block, 0, size) : NULL;
}

void *realloc(void *old, size_t size) {
  void *block = malloc(size);
  size_t old_size = old ? ((uint64_t *)old)[-1] : 0;
  return block ? memcpy(block, old, size < old_size ? size : old_size) : NULL;
}

int abs(int x) { return x < 0 ? -x : x; }
long labs(long x) { return x < 0 ? -x : x; }
long long llabs(long long x) { return x < 0 ? -x : x; }

int atoi(const char *text) {
  while (isspace(*text))
    text++;
  int sign = *text == '-' ? -1 : 1, value = 0;
  for (text += *text == '-' || *text == '+'; isdigit(*text); text++)
    value = 10 * value + sign * (*text - '0');
  return value;
}

/* By insertion: the arrays of tests are short. */
void qsort(void *array, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  for (size_t sorted = 1; sorted < count; sorted++)
    for (char *item = (char *)array + sorted * size; item != array && compare(item - size, item) > 0; item -= size)
      for (char *left = item - size, *right = item; left != item; left++, right++) {
        char byte = *left;
        *left = *right;
        *right = byte;
      }
}
