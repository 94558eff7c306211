/* A store later in the load's own block reaches it round the loop.  */
/* { dg-do run } */
/* { dg-options "-O2" } */
struct state { unsigned left, done; short *marks; };

__attribute__ ((noipa)) void mark (struct state *s)
{
  s->left--;
  do
    s->marks[++s->done] = 1;
  while (--s->left);
}

int main (void)
{
  short marks[8] = { 0 };
  struct state s = { 4, 0, marks };
  mark (&s);
  return s.done != 3 || marks[3] != 1 || marks[4] != 0;
}
