/* Reading numbers, from a string or from the console. */

struct reader {
  const char *text; /* Null for the console. */
  int count;        /* How many characters have been taken. */
  int limit;        /* The count at which the field ends. */
  int matched;      /* The count after the last character that completed a number. */
};

static int peek(struct reader *reader) {
  if (reader->count >= reader->limit) return EOF;
  if (!reader->text) return ungetc(getchar(), stdin);
  return reader->text[reader->count] ? (unsigned char)reader->text[reader->count] : EOF;
}

static int take(struct reader *reader) {
  int c = peek(reader);
  if (!reader->text) getchar();
  reader->count++;
  return c;
}

static bool take_if(struct reader *reader, int lower_case) { return tolower(peek(reader)) == lower_case && take(reader); }
static bool take_minus(struct reader *reader) { return !take_if(reader, '+') && take_if(reader, '-'); }

static void skip_spaces(struct reader *reader) {
  while (isspace(peek(reader))) take(reader);
}

/* The value of the next character, which is taken, or -1 if it is no digit. */
static int take_digit(struct reader *reader, int base) {
  int c = peek(reader), digit = isdigit(c) ? c - '0' : isalpha(c) ? tolower(c) - 'a' + 10 : base;
  if (digit >= base) return -1;
  take(reader);
  reader->matched = reader->count;
  return digit;
}

/* A magnitude above MOST, or above one more than that for a negative signed number, gives the nearest value. */
static uint64_t read_integer(struct reader *reader, int base, uint64_t most, bool is_signed) {
  bool is_negative = take_minus(reader), overflows = false;
  if (take_digit(reader, 1) == 0) {
    if ((base == 0 || base == 16) && take_if(reader, 'x')) base = 16;
    if (base == 0) base = 8;
  }
  if (base == 0) base = 10;
  uint64_t value = 0;
  for (int digit; (digit = take_digit(reader, base)) >= 0;) {
    overflows |= __builtin_mul_overflow(value, base, &value);
    overflows |= __builtin_add_overflow(value, digit, &value);
  }
  if (overflows || value > most) return is_signed && is_negative ? ~most : most;
  return is_negative ? -value : value;
}

static double whole_power(double base, unsigned exponent) {
  double power = 1;
  for (; exponent; exponent >>= 1, base *= base)
    if (exponent & 1) power *= base;
  return power;
}

/* The result is correctly rounded for up to 15 digits and a power of ten up to 22. */
static double read_float(struct reader *reader) {
  bool is_negative = take_minus(reader);
  double value = 0;
  int exponent = 0, start = reader->count;
  for (int digit; (digit = take_digit(reader, 10)) >= 0;) value = value * 10 + digit;
  if (take_if(reader, '.')) {
    if (reader->matched > start) reader->matched = reader->count;
    for (int digit; (digit = take_digit(reader, 10)) >= 0;)
      if (value < 1e18) value = value * 10 + digit, exponent--;
  }
  if (reader->matched > start && take_if(reader, 'e')) exponent += (int)read_integer(reader, 10, 9999, true);
  if (exponent < -300) value /= 1e300, exponent += 300;
  if (value != 0) value = exponent < 0 ? value / whole_power(10, -exponent) : value * whole_power(10, exponent);
  return is_negative ? -value : value;
}

static struct reader start_reading(const char *text) {
  struct reader reader = {.text = text, .limit = INT_MAX};
  skip_spaces(&reader);
  return reader;
}

static uint64_t parse_integer(const char *text, char **end, int base, uint64_t most, bool is_signed) {
  struct reader reader = start_reading(text);
  uint64_t value = read_integer(&reader, base, most, is_signed);
  if (end) *end = (char *)text + reader.matched;
  return value;
}

double strtod(const char *text, char **end) {
  struct reader reader = start_reading(text);
  double value = read_float(&reader);
  if (end) *end = (char *)text + reader.matched;
  return value;
}

long strtol(const char *text, char **end, int base) { return parse_integer(text, end, base, LONG_MAX, true); }
unsigned long strtoul(const char *text, char **end, int base) { return parse_integer(text, end, base, ULONG_MAX, false); }
long long strtoll(const char *text, char **end, int base) { return parse_integer(text, end, base, LLONG_MAX, true); }

unsigned long long strtoull(const char *text, char **end, int base) {
  return parse_integer(text, end, base, ULLONG_MAX, false);
}

int atoi(const char *text) { return strtol(text, NULL, 10); }
long atol(const char *text) { return strtol(text, NULL, 10); }
long long atoll(const char *text) { return strtoll(text, NULL, 10); }
double atof(const char *text) { return strtod(text, NULL); }
