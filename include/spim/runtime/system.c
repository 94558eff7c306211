/* SPIM's system calls: the console, and the end of the program. */

enum { READ_STRING = 8, SBRK = 9, PRINT_CHARACTER = 11, WRITE = 15, EXIT_WITH_STATUS = 17 };

static inline int system_call(int number, int first, int second, int third) {
  register int v0 __asm__("$v0") = number;
  register int a0 __asm__("$a0") = first, a1 __asm__("$a1") = second, a2 __asm__("$a2") = third;
  __asm__ volatile("syscall" : "+r"(v0) : "r"(a0), "r"(a1), "r"(a2) : "memory");
  return v0;
}

struct __file {
  int descriptor;
};

static FILE streams[] = {{0}, {1}, {2}};
FILE *const stdin = &streams[0], *const stdout = &streams[1], *const stderr = &streams[2];

int putchar(int c) {
  system_call(PRINT_CHARACTER, c, 0, 0);
  return (unsigned char)c;
}

int fputc(int c, FILE *stream) {
  unsigned char byte = c;
  if (stream == stdout) return putchar(c);
  return system_call(WRITE, stream->descriptor, (int)&byte, 1) == 1 ? byte : EOF;
}

int putc(int c, FILE *stream) { return fputc(c, stream); }

size_t fwrite(const void *data, size_t size, size_t count, FILE *stream) {
  for (size_t i = 0; i < size * count; i++) fputc(((const char *)data)[i], stream);
  return count;
}

int fputs(const char *text, FILE *stream) {
  while (*text) fputc(*text++, stream);
  return 0;
}

int puts(const char *text) {
  while (*text) putchar(*text++);
  return putchar('\n');
}

int fflush(FILE *stream) {
  (void)stream;
  return 0;
}

static char input_line[BUFSIZ];
static const char *next_input = input_line;
static int returned_input = EOF;
static bool input_has_ended;

/* Only the reading of a whole line tells the end of the input from a newline. */
int getchar(void) {
  int c = returned_input;
  returned_input = EOF;
  if (c != EOF) return c;
  if (!*next_input) {
    system_call(READ_STRING, (int)input_line, sizeof input_line, 0);
    next_input = input_line;
  }
  input_has_ended = !*next_input;
  return input_has_ended ? EOF : (unsigned char)*next_input++;
}

int fgetc(FILE *stream) { return stream == stdin ? getchar() : EOF; }
int getc(FILE *stream) { return fgetc(stream); }
int ungetc(int c, FILE *stream) { return stream == stdin ? returned_input = c : EOF; }
int feof(FILE *stream) { return stream == stdin && input_has_ended && returned_input == EOF; }

char *fgets(char *line, int size, FILE *stream) {
  int length = 0, c = 0;
  while (length < size - 1 && c != '\n' && (c = fgetc(stream)) != EOF) line[length++] = c;
  if (size <= 0 || (length == 0 && c == EOF)) return NULL;
  line[length] = 0;
  return line;
}

static void (*exit_handlers[32])(void);
static size_t exit_handler_count;

int atexit(void (*handler)(void)) {
  if (exit_handler_count == sizeof exit_handlers / sizeof *exit_handlers) return -1;
  exit_handlers[exit_handler_count++] = handler;
  return 0;
}

void _Exit(int status) {
  for (;;) system_call(EXIT_WITH_STATUS, status, 0, 0);
}

void exit(int status) {
  while (exit_handler_count) exit_handlers[--exit_handler_count]();
  _Exit(status);
}

/* The status by which a shell reports SIGABRT. */
void abort(void) { _Exit(134); }

void __assert_failed(const char *condition, const char *file, int line) {
  fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, condition);
  abort();
}
