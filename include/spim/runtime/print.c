/* printf and its kin, with every conversion but %a, %n and the wide ones. Floats are printed exactly. */

struct writer {
  FILE *stream; /* Null for a string. */
  char *text;
  size_t room, count;
};

struct conversion {
  bool left, zeros, alternate;
  char letter;
  const char *sign; /* What stands before a number that is not negative. */
  int width, precision;
};

/* 0.DIGITS times ten to the power of POINT. No double has more digits than this. */
struct decimal {
  char digits[770];
  int count, point;
};

static void put(struct writer *writer, char c) {
  if (writer->stream)
    fputc(c, writer->stream);
  else if (writer->count < writer->room)
    writer->text[writer->count] = c;
  writer->count++;
}

static void repeat(struct writer *writer, char c, int count) {
  while (count-- > 0) put(writer, c);
}

/* Writes what comes before the LENGTH characters that follow PREFIX. */
static void open_field(struct writer *writer, const struct conversion *how, const char *prefix, int length) {
  int padding = how->left ? 0 : how->width - length - (int)strlen(prefix);
  repeat(writer, ' ', how->zeros ? 0 : padding);
  while (*prefix) put(writer, *prefix++);
  repeat(writer, '0', how->zeros ? padding : 0);
}

static void put_text(struct writer *writer, struct conversion *how, const char *prefix, const char *text, int length) {
  how->zeros = false;
  open_field(writer, how, prefix, length);
  while (length--) put(writer, *text++);
}

static void put_integer(struct writer *writer, struct conversion *how, const char *prefix, uint64_t value) {
  char digits[22];
  int count = 0, base = how->letter == 'o' ? 8 : strchr("xXp", how->letter) ? 16 : 10;
  if (base == 16 && how->alternate && value) prefix = how->letter == 'X' ? "0X" : "0x";
  for (uint64_t digit; value; count++) {
    value = divide(value, base, &digit);
    digits[count] = digit < 10 ? '0' + digit : (how->letter == 'X' ? 'A' : 'a') + digit - 10;
  }
  int length = how->precision < 0 ? 1 : how->precision, least = count + (base == 8 && how->alternate);
  if (length < least) length = least;
  how->zeros &= how->precision < 0;
  open_field(writer, how, prefix, length);
  repeat(writer, '0', length - count);
  while (count) put(writer, digits[--count]);
}

/* The number becomes FACTOR times itself, plus CARRY in its last place. */
static void multiply_add(struct decimal *number, unsigned factor, unsigned carry) {
  for (int i = number->count; i--; carry /= 10) {
    carry += number->digits[i] * factor;
    number->digits[i] = carry % 10;
  }
  for (; carry; carry /= 10, number->point++) {
    memmove(number->digits + 1, number->digits, number->count++);
    number->digits[0] = carry % 10;
  }
}

/* Halving is multiplying by five and moving the point. */
static void to_decimal(struct decimal *number, uint64_t bits) {
  int exponent = bits >> 52 & 0x7ff;
  uint64_t significand = (bits & ((1ULL << 52) - 1)) | (uint64_t)(exponent > 0) << 52;
  number->count = 0;
  number->point = significand == 0;
  if (!significand) return;
  for (exponent += (exponent == 0) - 1075; !(significand & 1); significand >>= 1) exponent++;
  for (int shift = 48; shift >= 0; shift -= 16) multiply_add(number, 1 << 16, significand >> shift & 0xffff);
  for (; exponent >= 16; exponent -= 16) multiply_add(number, 1 << 16, 0);
  for (; exponent > 0; exponent--) multiply_add(number, 2, 0);
  for (; exponent <= -8; exponent += 8, number->point -= 8) multiply_add(number, 5 * 5 * 5 * 5 * 5 * 5 * 5 * 5, 0);
  for (; exponent < 0; exponent++, number->point--) multiply_add(number, 5, 0);
}

static int digit_at(const struct decimal *number, int index) {
  return index >= 0 && index < number->count ? number->digits[index] : 0;
}

static void drop_trailing_zeros(struct decimal *number) {
  while (number->count && !number->digits[number->count - 1]) number->count--;
}

/* To the nearest number with KEPT digits, and to the even one of two. */
static void round_decimal(struct decimal *number, int kept) {
  drop_trailing_zeros(number);
  if (kept >= number->count) return;
  bool is_tie = digit_at(number, kept) == 5 && number->count == kept + 1;
  bool goes_up = is_tie ? digit_at(number, kept - 1) & 1 : digit_at(number, kept) >= 5;
  number->count = kept > 0 ? kept : 0;
  multiply_add(number, 1, goes_up);
  drop_trailing_zeros(number);
}

static void put_float(struct writer *writer, struct conversion *how, double value) {
  union {
    double value;
    uint64_t bits;
  } view = {value};
  const char *sign = view.bits >> 63 ? "-" : how->sign;
  bool is_upper = isupper(how->letter);
  if (!isfinite(value))
    return put_text(writer, how, sign, isnan(value) ? (is_upper ? "NAN" : "nan") : is_upper ? "INF" : "inf", 3);

  struct decimal number;
  int style = tolower(how->letter), places = how->precision < 0 ? 6 : how->precision;
  int significant = style == 'g' ? places + (places == 0) : places + 1;
  to_decimal(&number, view.bits);
  round_decimal(&number, style == 'f' ? number.point + places : significant);
  int exponent = number.point - 1;
  bool has_exponent = style == 'e' || (style == 'g' && (exponent < -4 || exponent >= significant));
  int point = has_exponent ? 1 : number.point, first = point > 0 ? 0 : point - 1;
  if (style == 'g') places = how->alternate ? significant - point : number.count > point ? number.count - point : 0;

  bool has_point = places > 0 || how->alternate;
  int exponent_length = !has_exponent ? 0 : abs(exponent) < 100 ? 4 : 5;
  open_field(writer, how, sign, point - first + has_point + places + exponent_length);
  for (int i = first; i < point + places; i++) {
    put(writer, '0' + digit_at(&number, i));
    if (i == point - 1 && has_point) put(writer, '.');
  }
  if (has_exponent) {
    put(writer, is_upper ? 'E' : 'e');
    put_integer(writer, &(struct conversion){.letter = 'd', .precision = 2}, exponent < 0 ? "-" : "+", abs(exponent));
  }
}

static int read_count(const char **format) {
  int count = 0;
  while (isdigit(**format)) count = count * 10 + (*(*format)++ - '0');
  return count;
}

/* The bytes of the integer that a length modifier asks for. For a float, *IS_LONG says that it is a double. */
static int read_length(const char **format, bool *is_long) {
  int bytes = 4;
  for (*is_long = false; **format && strchr("hlLjzt", **format); ++*format) {
    char letter = **format;
    bytes = letter == 'h' ? bytes / 2 : letter == 'j' || (letter == 'l' && *is_long) ? 8 : 4;
    *is_long = true;
  }
  return bytes;
}

static struct conversion read_conversion(const char **format, va_list *arguments, int *bytes) {
  struct conversion how = {.sign = "", .precision = -1};
  for (; **format && strchr("-0#+ ", **format); ++*format) {
    char flag = **format;
    how.left |= flag == '-', how.zeros |= flag == '0', how.alternate |= flag == '#';
    how.sign = flag == '+' ? "+" : flag == ' ' && !*how.sign ? " " : how.sign;
  }
  how.width = **format == '*' ? ++*format, va_arg(*arguments, int) : read_count(format);
  how.left |= how.width < 0, how.width = abs(how.width);
  if (**format == '.') how.precision = *++*format == '*' ? ++*format, va_arg(*arguments, int) : read_count(format);
  *bytes = read_length(format, &(bool){false});
  how.letter = **format;
  *format += how.letter != 0;
  return how;
}

static void put_argument(struct writer *writer, struct conversion *how, int bytes, va_list *arguments) {
  how->alternate |= how->letter == 'p';
  if (strchr("diouxXp", how->letter)) {
    int unused = 64 - 8 * bytes;
    uint64_t bits = (bytes == 8 ? va_arg(*arguments, uint64_t) : va_arg(*arguments, unsigned)) << unused;
    int64_t value = (int64_t)bits >> unused;
    if (how->letter == 'd' || how->letter == 'i')
      put_integer(writer, how, value < 0 ? "-" : how->sign, magnitude(value));
    else
      put_integer(writer, how, "", bits >> unused);
  } else if (strchr("efgEFG", how->letter)) {
    put_float(writer, how, va_arg(*arguments, double));
  } else if (how->letter == 's') {
    const char *text = va_arg(*arguments, const char *) ?: "(null)";
    put_text(writer, how, "", text, bounded_length(text, how->precision));
  } else {
    put_text(writer, how, "", &(char){how->letter == 'c' ? va_arg(*arguments, int) : how->letter}, 1);
  }
}

static int print(struct writer *writer, const char *format, va_list arguments) {
  while (*format) {
    if (*format++ != '%') {
      put(writer, format[-1]);
      continue;
    }
    int bytes;
    struct conversion how = read_conversion(&format, &arguments, &bytes);
    size_t start = writer->count;
    if (how.letter) put_argument(writer, &how, bytes, &arguments);
    repeat(writer, ' ', how.width - (int)(writer->count - start));
  }
  return writer->count;
}

int vfprintf(FILE *stream, const char *format, va_list arguments) {
  return print(&(struct writer){.stream = stream}, format, arguments);
}

int vsnprintf(char *text, size_t room, const char *format, va_list arguments) {
  size_t length = print(&(struct writer){.text = text, .room = room}, format, arguments);
  if (room) text[length < room ? length : room - 1] = 0;
  return length;
}

int vprintf(const char *format, va_list arguments) { return vfprintf(stdout, format, arguments); }
int vsprintf(char *text, const char *format, va_list arguments) { return vsnprintf(text, SIZE_MAX, format, arguments); }

/* Returns CALL, in which `arguments` are those after `format`. */
#define RETURN_WITH_ARGUMENTS(call) \
  va_list arguments;                \
  va_start(arguments, format);      \
  int result = call;                \
  va_end(arguments);                \
  return result

int printf(const char *format, ...) { RETURN_WITH_ARGUMENTS(vfprintf(stdout, format, arguments)); }
int fprintf(FILE *stream, const char *format, ...) { RETURN_WITH_ARGUMENTS(vfprintf(stream, format, arguments)); }
int sprintf(char *text, const char *format, ...) { RETURN_WITH_ARGUMENTS(vsprintf(text, format, arguments)); }
int snprintf(char *text, size_t room, const char *format, ...) { RETURN_WITH_ARGUMENTS(vsnprintf(text, room, format, arguments)); }
