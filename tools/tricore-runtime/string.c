/* <string.h> and <ctype.h>. */
#include <ctype.h>
#include <string.h>

void *memcpy(void *restrict to, const void *restrict from, size_t size) {
  for (size_t i = 0; i < size; i++)
    ((char *)to)[i] = ((const char *)from)[i];
  return to;
}

void *mempcpy(void *restrict to, const void *restrict from, size_t size) { return (char *)memcpy(to, from, size) + size; }

void *memmove(void *to, const void *from, size_t size) {
  char *target = to;
  const char *source = from;
  if (target < source)
    while (size--)
      *target++ = *source++;
  else
    while (size--)
      target[size] = source[size];
  return to;
}

void *memset(void *to, int byte, size_t size) {
  for (size_t i = 0; i < size; i++)
    ((char *)to)[i] = byte;
  return to;
}

int memcmp(const void *left, const void *right, size_t size) {
  for (const unsigned char *a = left, *b = right; size--; a++, b++)
    if (*a != *b)
      return *a - *b;
  return 0;
}

void *memchr(const void *block, int byte, size_t size) {
  for (const char *at = block; size--; at++)
    if (*at == (char)byte)
      return (void *)at;
  return NULL;
}

size_t strnlen(const char *text, size_t most) {
  size_t length = 0;
  while (length < most && text[length])
    length++;
  return length;
}

size_t strlen(const char *text) { return strnlen(text, -1); }

int strncmp(const char *a, const char *b, size_t most) {
  for (; most-- && (*a || *b); a++, b++)
    if (*a != *b)
      return (unsigned char)*a - (unsigned char)*b;
  return 0;
}

int strcmp(const char *a, const char *b) { return strncmp(a, b, -1); }

char *stpcpy(char *restrict to, const char *restrict from) {
  while ((*to = *from++))
    to++;
  return to;
}

char *strcpy(char *restrict to, const char *restrict from) {
  stpcpy(to, from);
  return to;
}

char *strncpy(char *restrict to, const char *restrict from, size_t size) {
  size_t length = strnlen(from, size);
  memset(to + length, 0, size - length);
  return memcpy(to, from, length);
}

char *strncat(char *restrict to, const char *restrict from, size_t most) {
  *(char *)mempcpy(to + strlen(to), from, strnlen(from, most)) = 0;
  return to;
}

char *strcat(char *restrict to, const char *restrict from) { return strncat(to, from, -1); }
char *strchr(const char *text, int character) { return memchr(text, character, strlen(text) + 1); }

char *strrchr(const char *text, int character) {
  for (size_t i = strlen(text) + 1; i--;)
    if (text[i] == (char)character)
      return (char *)text + i;
  return NULL;
}

char *strstr(const char *text, const char *part) {
  for (size_t length = strlen(part); strncmp(text, part, length) != 0;)
    if (!*text++)
      return NULL;
  return (char *)text;
}

int isdigit(int c) { return c >= '0' && c <= '9'; }
int islower(int c) { return c >= 'a' && c <= 'z'; }
int isupper(int c) { return c >= 'A' && c <= 'Z'; }
int isalpha(int c) { return islower(c) || isupper(c); }
int isspace(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
int isprint(int c) { return c >= ' ' && c <= '~'; }
int tolower(int c) { return isupper(c) ? c - 'A' + 'a' : c; }
int toupper(int c) { return islower(c) ? c - 'a' + 'A' : c; }
