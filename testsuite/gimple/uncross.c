/* The pointers step in place, without a copy in the loop.  */
/* { dg-options "-O2" } */
void copy (char *to, const char *from)
{
  while ((*to++ = *from++ ^ 1))
    ;
}
/* { dg-final { scan-assembler-not "mv\t" } } */
