/* Uses that a declaration rules out.  */
/* { dg-options "-std=c23" } */

__attribute__ ((unavailable ("use another"))) int gone (void);
int takes_nothing ();
const int length = 2;
int array[length];             /* { dg-error "variably modified" } */

void
f (void)
{
  gone ();                     /* { dg-error "'gone' is unavailable: use another" } */
  takes_nothing (1);           /* { dg-error "too many arguments" } */
}
