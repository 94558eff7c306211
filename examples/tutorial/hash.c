/* The program of docs/tutorial.md. Nearly all of its time goes into one expression. */
#include <stdio.h>

unsigned long
step (unsigned long hash, unsigned long word)
{
  return ((hash << 5) + hash) ^ (hash >> 27) ^ word;
}

unsigned long
hash_words (const unsigned long *words, long count)
{
  unsigned long hash = 5381;
  for (long i = 0; i < count; i++)
    hash = step (hash, words[i]);
  return hash;
}

int
main (void)
{
  static unsigned long words[1000] = { 1, 2, 3 };
  printf ("%lx\n", hash_words (words, 1000));
}
