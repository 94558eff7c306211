/* Attributes and pragmas that decide a symbol's name, binding or section.  */
/* { dg-do assemble } */
/* { dg-options "-O2 -fcommon" } */

int shared;
__attribute__ ((nocommon)) int own;
/* { dg-final { scan-assembler {\.comm\tshared,} } } */
/* { dg-final { scan-assembler {\nown:} } } */

__attribute__ ((retain)) static int kept = 1;
/* { dg-final { scan-assembler {\nkept:} } } */

static void maybe (void) __attribute__ ((weakref ("optional")));
/* { dg-final { scan-assembler {\.weak(ref)?\t[^\n]*optional} } } */

#pragma redefine_extname in_source in_object
void in_source (void);
/* { dg-final { scan-assembler {\tcall\tin_object} } } */

extern inline __attribute__ ((gnu_inline)) int only_inline (void) { return 1; }
/* { dg-final { scan-assembler-not {only_inline} } } */

int
use (void)
{
  if (maybe)
    maybe ();
  in_source ();
  return only_inline ();
}
