/* Memory and strings.  rgcc turns calls of the first three into loads and stores.  */

#ifndef _STRING_H
#define _STRING_H

#include <stddef.h>

void *memcpy (void *__restrict, const void *__restrict, size_t);
void *memmove (void *, const void *, size_t);
void *memset (void *, int, size_t);

static __inline__ int
memcmp (const void *__left, const void *__right, size_t __count)
{
  const unsigned char *__a = __left, *__b = __right;
  for (; __count > 0; __count--, __a++, __b++)
    if (*__a != *__b)
      return *__a - *__b;
  return 0;
}

static __inline__ int
strcmp (const char *__left, const char *__right)
{
  for (; *__left && *__left == *__right; __left++)
    __right++;
  return (unsigned char) *__left - (unsigned char) *__right;
}

static __inline__ size_t
strlen (const char *__text)
{
  size_t __length = 0;
  while (__text[__length])
    __length++;
  return __length;
}

#endif
