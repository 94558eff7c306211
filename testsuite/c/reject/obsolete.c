/* Old code that C99 and later reject.  */
/* { dg-levels -std=c99 -std=gnu17 } */

static untyped;                /* { dg-error "-Wimplicit-int" } */

void
f (int *p, long *q)
{
  unknown ();                  /* { dg-error "-Wimplicit-function-declaration" } */
  p = q;                       /* { dg-error "-Wincompatible-pointer-types" } */
  p = 4;                       /* { dg-error "-Wint-conversion" } */
  return 1;                    /* { dg-error "-Wreturn-mismatch" } */
}
