/* scanf and its kin, with every conversion but the wide ones and hexadecimal floats. */

/* Whether C is in the set of a `%[`, which runs from SET to END. */
static bool is_in_set(int c, const char *set, const char *end) {
  bool is_inverted = *set == '^';
  for (set += is_inverted; set < end; set++) {
    int first = (unsigned char)*set;
    if (set[1] == '-' && set + 2 < end) set += 2;
    if (c >= first && c <= (unsigned char)*set) return !is_inverted;
  }
  return is_inverted;
}

/* Reads a `%c`, `%s` or `%[`. *FORMAT is just after that letter. */
static void scan_text(struct reader *reader, const char **format, char *text) {
  const char *set = *format;
  char letter = set[-1];
  if (letter == '[') {
    *format += *set == '^';
    *format += **format == ']';
    *format += strcspn(*format, "]");
  }
  for (int c; (c = peek(reader)) != EOF && (letter == '[' ? is_in_set(c, set, *format) : letter == 'c' || !isspace(c));) {
    take(reader);
    reader->matched = reader->count;
    if (text) *text++ = c;
  }
  if (text && letter != 'c' && reader->matched) *text = 0;
  *format += letter == '[' && **format;
}

static void scan_number(struct reader *reader, char letter, int bytes, bool is_long, void *place) {
  if (strchr("aefgAEFG", letter)) {
    double value = read_float(reader);
    if (place && reader->matched && is_long) *(double *)place = value;
    if (place && reader->matched && !is_long) *(float *)place = value;
    return;
  }
  int base = letter == 'i' ? 0 : letter == 'o' ? 8 : strchr("xXp", letter) ? 16 : 10;
  uint64_t value = read_integer(reader, base, UINT64_MAX, false);
  /* The low bytes come first. */
  if (place && reader->matched) memcpy(place, &value, bytes);
}

static int scan(const char *text, const char *format, va_list arguments) {
  struct reader reader = {.text = text};
  int assigned = 0;
  while (*format) {
    reader.limit = INT_MAX, reader.matched = 0;
    int c = (unsigned char)*format++;
    if (isspace(c)) {
      skip_spaces(&reader);
      continue;
    }
    if (c != '%' || *format == '%') {
      if (c == '%') skip_spaces(&reader), format++;
      if (peek(&reader) != c) return assigned || peek(&reader) != EOF ? assigned : EOF;
      take(&reader);
      continue;
    }
    void *place = *format == '*' ? format++, NULL : va_arg(arguments, void *);
    bool is_long;
    int width = read_count(&format), bytes = read_length(&format, &is_long);
    char letter = *format++;
    if (letter == 'n') {
      if (place) memcpy(place, &(int64_t){reader.count}, bytes);
      continue;
    }
    if (letter != 'c' && letter != '[') skip_spaces(&reader);
    if (!letter || peek(&reader) == EOF) return assigned ?: EOF;
    if (width || letter == 'c') reader.limit = reader.count + (width ?: 1);
    if (strchr("cs[", letter))
      scan_text(&reader, &format, place);
    else
      scan_number(&reader, letter, bytes, is_long, place);
    if (!reader.matched) break;
    assigned += place != NULL;
  }
  return assigned;
}

int scanf(const char *format, ...) { RETURN_WITH_ARGUMENTS(scan(NULL, format, arguments)); }
int sscanf(const char *text, const char *format, ...) { RETURN_WITH_ARGUMENTS(scan(text, format, arguments)); }
int fscanf(FILE *stream, const char *format, ...) { RETURN_WITH_ARGUMENTS(stream == stdin ? scan(NULL, format, arguments) : EOF); }
