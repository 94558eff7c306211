/* <string.h> and <ctype.h>. */

void *memmove(void *to, const void *from, size_t size) {
  char *destination = to;
  const char *source = from;
  if ((uintptr_t)to < (uintptr_t)from)
    while (size--) *destination++ = *source++;
  else
    while (size--) destination[size] = source[size];
  return to;
}

void *memcpy(void *to, const void *from, size_t size) { return memmove(to, from, size); }

void *memset(void *to, int byte, size_t size) {
  while (size--) ((char *)to)[size] = byte;
  return to;
}

int memcmp(const void *a, const void *b, size_t size) {
  for (const unsigned char *left = a, *right = b; size--; left++, right++)
    if (*left != *right) return *left - *right;
  return 0;
}

void *memchr(const void *block, int byte, size_t size) {
  for (const char *at = block; size--; at++)
    if (*at == (char)byte) return (void *)at;
  return NULL;
}

static size_t bounded_length(const char *text, size_t most) {
  size_t length = 0;
  while (length < most && text[length]) length++;
  return length;
}

size_t strlen(const char *text) { return bounded_length(text, SIZE_MAX); }
char *strcpy(char *to, const char *from) { return memcpy(to, from, strlen(from) + 1); }
char *strncpy(char *to, const char *from, size_t size) { return memcpy(memset(to, 0, size), from, bounded_length(from, size)); }
char *strcat(char *to, const char *from) { return strncat(to, from, SIZE_MAX); }

char *strncat(char *to, const char *from, size_t most) {
  size_t length = bounded_length(from, most);
  char *end = memcpy(to + strlen(to), from, length);
  end[length] = 0;
  return to;
}

char *strdup(const char *text) {
  char *copy = malloc(strlen(text) + 1);
  return copy ? strcpy(copy, text) : NULL;
}

int strncmp(const char *a, const char *b, size_t most) {
  for (; most && *a && *a == *b; most--) a++, b++;
  return most ? (unsigned char)*a - (unsigned char)*b : 0;
}

int strcmp(const char *a, const char *b) { return strncmp(a, b, SIZE_MAX); }
char *strchr(const char *text, int c) { return memchr(text, c, strlen(text) + 1); }

char *strrchr(const char *text, int c) {
  for (size_t i = strlen(text) + 1; i--;)
    if (text[i] == (char)c) return (char *)text + i;
  return NULL;
}

char *strstr(const char *text, const char *wanted) {
  for (size_t length = strlen(wanted); strncmp(text, wanted, length); text++)
    if (!*text) return NULL;
  return (char *)text;
}

static size_t span(const char *text, const char *set, bool is_inside) {
  size_t length = 0;
  while (text[length] && (strchr(set, text[length]) != NULL) == is_inside) length++;
  return length;
}

size_t strspn(const char *text, const char *set) { return span(text, set, true); }
size_t strcspn(const char *text, const char *set) { return span(text, set, false); }

char *strtok(char *text, const char *separators) {
  static char *rest;
  if (!text && !(text = rest)) return NULL;
  text += strspn(text, separators);
  rest = text + strcspn(text, separators);
  if (rest == text) return NULL;
  if (*rest) *rest++ = 0;
  return text;
}

int isdigit(int c) { return c >= '0' && c <= '9'; }
int islower(int c) { return c >= 'a' && c <= 'z'; }
int isupper(int c) { return c >= 'A' && c <= 'Z'; }
int isalpha(int c) { return islower(c | 0x20); }
int isalnum(int c) { return isalpha(c) || isdigit(c); }
int isblank(int c) { return c == ' ' || c == '\t'; }
int iscntrl(int c) { return (c >= 0 && c < ' ') || c == 0x7f; }
int isgraph(int c) { return c > ' ' && c < 0x7f; }
int isprint(int c) { return c >= ' ' && c < 0x7f; }
int ispunct(int c) { return isgraph(c) && !isalnum(c); }
int isspace(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
int isxdigit(int c) { return isdigit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f'); }
int tolower(int c) { return isupper(c) ? c + ('a' - 'A') : c; }
int toupper(int c) { return islower(c) ? c - ('a' - 'A') : c; }
