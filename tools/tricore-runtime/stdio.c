/* <stdio.h>, for output only. Both streams go to tricore-run. printf ends the run at %a, %n, or an exponent. */
#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct FILE {
  char unused;
};

static FILE console;
FILE *stdout = &console, *stderr = &console;

int putchar(int character) {
  ((volatile char *)0xe0000000)[(unsigned char)character] = 0;
  return (unsigned char)character;
}

int fputc(int character, FILE *stream) { return putchar(character); }
int putc(int character, FILE *stream) { return putchar(character); }
int fflush(FILE *stream) { return 0; }

size_t fwrite(const void *restrict items, size_t size, size_t count, FILE *restrict stream) {
  for (size_t i = 0; i < size * count; i++)
    putchar(((const char *)items)[i]);
  return count;
}

int fputs(const char *restrict text, FILE *restrict stream) { return fwrite(text, 1, strlen(text), stream); }

int puts(const char *text) {
  fputs(text, stdout);
  return putchar('\n');
}

/* A buffer, or else the console. */
typedef struct {
  bool is_console;
  char *buffer;
  size_t capacity, length;
} Sink;

typedef struct {
  bool to_the_left, with_zeros, is_alternative;
  const char *plus;
  int width, precision;
  /* The size of an integer argument. */
  int bytes;
} Field;

static void put(Sink *sink, char character, int times) {
  for (; times > 0; times--, sink->length++)
    if (sink->is_console)
      putchar(character);
    else if (sink->length + 1 < sink->capacity)
      sink->buffer[sink->length] = character;
}

static void put_field(Sink *sink, const Field *field, const char *prefix, int zeros, const char *text, int length) {
  int padding = field->width - (int)strlen(prefix) - zeros - length;
  if (!field->to_the_left && !field->with_zeros)
    put(sink, ' ', padding);
  while (*prefix)
    put(sink, *prefix++, 1);
  put(sink, '0', zeros + (!field->to_the_left && field->with_zeros && padding > 0 ? padding : 0));
  while (length--)
    put(sink, *text++, 1);
  if (field->to_the_left)
    put(sink, ' ', padding);
}

/* Writes at least `least` digits that end before `end`, and returns their start. */
static char *spell(char *end, uint64_t value, unsigned base, const char *digits, int least) {
  for (; value != 0 || least > 0; value /= base, least--)
    *--end = digits[value % base];
  return end;
}

static void put_integer(Sink *sink, Field *field, char kind, uint64_t value) {
  const char *prefix = "";
  int unused = 64 - 8 * field->bytes;
  if (kind == 'd' || kind == 'i') {
    int64_t number = (int64_t)(value << unused) >> unused;
    prefix = number < 0 ? "-" : field->plus;
    value = number < 0 ? -(uint64_t)number : number;
  } else {
    value = value << unused >> unused;
    if (kind == 'p' || (field->is_alternative && value != 0))
      prefix = kind == 'o' ? "0" : kind == 'X' ? "0X" : kind == 'u' ? "" : "0x";
  }
  char room[24], *end = room + sizeof room;
  unsigned base = kind == 'o' ? 8 : strchr("xXp", kind) ? 16 : 10;
  char *start = spell(end, value, base, kind == 'X' ? "0123456789ABCDEF" : "0123456789abcdef", field->precision != 0);
  field->with_zeros &= field->precision < 0;
  put_field(sink, field, prefix, field->precision > end - start ? field->precision - (end - start) : 0, start, end - start);
}

/* For numbers below 2^63, with up to 18 decimals of which the last may be one off. */
static void put_fixed(Sink *sink, const Field *field, char kind, double value) {
  const char *prefix = __builtin_signbit(value) ? "-" : field->plus;
  int decimals = field->precision < 0 ? 6 : field->precision;
  value = __builtin_fabs(value);
  if (!__builtin_isfinite(value)) {
    put_field(sink, field, prefix, 0, value != value ? "nan" : "inf", 3);
    return;
  }
  if (kind == 'g' && value != 0) {
    for (double scaled = value; scaled >= 1; scaled /= 10)
      decimals--;
    for (double scaled = value; scaled < 0.1; scaled *= 10)
      decimals++;
  }
  if (value >= 0x1p63 || decimals < 0 || decimals > 18 || (kind == 'g' && value != 0 && value < 1e-4))
    abort();
  uint64_t scale = 1, whole = value;
  for (int i = 0; i < decimals; i++)
    scale *= 10;
  uint64_t part = (value - whole) * scale + 0.5;
  char room[48], *end = room + sizeof room, *start = spell(end, part % scale, 10, "0123456789", decimals);
  while (kind == 'g' && end != start && end[-1] == '0')
    end--;
  if (end != start)
    *--start = '.';
  start = spell(start, whole + part / scale, 10, "0123456789", 1);
  put_field(sink, field, prefix, 0, start, end - start);
}

static int read_number(const char **format, va_list *arguments) {
  if (**format == '*') {
    ++*format;
    return va_arg(*arguments, int);
  }
  int value = 0;
  while (isdigit(**format))
    value = 10 * value + *(*format)++ - '0';
  return value;
}

static Field read_field(const char **format, va_list *arguments) {
  Field field = {.plus = "", .precision = -1, .bytes = 4};
  for (; **format && strchr("-0#+ ", **format); ++*format) {
    field.to_the_left |= **format == '-';
    field.with_zeros |= **format == '0';
    field.is_alternative |= **format == '#';
    field.plus = **format == '+' ? "+" : **format == ' ' && !*field.plus ? " " : field.plus;
  }
  int width = read_number(format, arguments);
  field.to_the_left |= width < 0;
  field.width = abs(width);
  if (**format == '.') {
    ++*format;
    field.precision = read_number(format, arguments);
  }
  for (; **format && strchr("hljztL", **format); ++*format)
    if (**format == 'h')
      field.bytes /= 2;
    else if (**format == 'j' || (**format == 'l' && (*format)[1] == 'l'))
      field.bytes = 8;
  return field;
}

static int print(Sink *sink, const char *format, va_list arguments) {
  while (*format) {
    if (*format++ != '%') {
      put(sink, format[-1], 1);
      continue;
    }
    Field field = read_field(&format, &arguments);
    char kind = *format++;
    if (kind == '%') {
      put(sink, '%', 1);
    } else if (kind == 'c') {
      put_field(sink, &field, "", 0, &(char){va_arg(arguments, int)}, 1);
    } else if (kind == 's') {
      const char *text = va_arg(arguments, const char *);
      put_field(sink, &field, "", 0, text, strnlen(text, field.precision < 0 ? -1 : field.precision));
    } else if (kind == 'f' || kind == 'g') {
      put_fixed(sink, &field, kind, va_arg(arguments, double));
    } else if (kind && strchr("diouxXp", kind)) {
      put_integer(sink, &field, kind, field.bytes == 8 ? va_arg(arguments, uint64_t) : va_arg(arguments, uint32_t));
    } else {
      abort();
    }
  }
  if (sink->capacity > 0)
    sink->buffer[sink->length < sink->capacity ? sink->length : sink->capacity - 1] = 0;
  return sink->length;
}

int vsnprintf(char *restrict buffer, size_t capacity, const char *restrict format, va_list arguments) {
  return print(&(Sink){.buffer = buffer, .capacity = capacity}, format, arguments);
}

int vsprintf(char *restrict buffer, const char *restrict format, va_list arguments) { return vsnprintf(buffer, -1, format, arguments); }
int vprintf(const char *restrict format, va_list arguments) { return print(&(Sink){.is_console = true}, format, arguments); }
int vfprintf(FILE *restrict stream, const char *restrict format, va_list arguments) { return vprintf(format, arguments); }

#define FORWARD(call)                                                                                                  \
  va_list arguments;                                                                                                   \
  va_start(arguments, format);                                                                                         \
  int length = call;                                                                                                   \
  va_end(arguments);                                                                                                   \
  return length

int printf(const char *restrict format, ...) { FORWARD(vprintf(format, arguments)); }
int fprintf(FILE *restrict stream, const char *restrict format, ...) { FORWARD(vprintf(format, arguments)); }
int sprintf(char *restrict buffer, const char *restrict format, ...) { FORWARD(vsprintf(buffer, format, arguments)); }

int snprintf(char *restrict buffer, size_t capacity, const char *restrict format, ...) {
  FORWARD(vsnprintf(buffer, capacity, format, arguments));
}
