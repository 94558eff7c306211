/* The psABI ignores empty members when it puts a struct in floating-point registers.  */
/* { dg-options "-O2" } */
/* { dg-final { scan-assembler-times {\tfmv\.s\tfa0,fa1\n} 4 } } */

#define SECOND_AFTER(name, member) \
  struct name { member; float first, second; }; \
  float name (struct name value) { return value.second; }

SECOND_AFTER (a_struct, struct {} empty)
SECOND_AFTER (a_union, union {} empty)
SECOND_AFTER (an_array, struct {} empty[2])
SECOND_AFTER (no_elements, int empty[0])
