/* What docs/c-language.md lists as not supported is an error, never a guess.  */

_BitInt (7) narrow;                                            /* { dg-error "not supported" } */
_Decimal32 decimal;                                            /* { dg-error "not supported" } */
_Fract fraction;                                               /* { dg-error "unknown type" } */
float _Imaginary imaginary;                                    /* { dg-error "not supported" } */
__bf16 brain;                                                  /* { dg-error "unknown type" } */

typedef char __attribute__ ((hardbool)) hard;                  /* { dg-error "not supported" } */
void indirect (void) __attribute__ ((ifunc ("resolve")));      /* { dg-error "not supported" } */
struct __attribute__ ((ms_struct)) foreign { int bit : 1; };   /* { dg-error "not supported" } */
void versioned (void) __attribute__ ((symver ("f@V1")));       /* { dg-error "not supported" } */
void cloned (void) __attribute__ ((target_clones ("default"))); /* { dg-error "not supported" } */

const int table[] = { 1, 2 };
typedef int lanes __attribute__ ((vector_size (8)));
double from_call = __builtin_sin (1.0);                        /* { dg-error "not constant" } */
int from_array = table[1];                                     /* { dg-error "not constant" } */
lanes from_operator = (lanes) { 1, 2 } + (lanes) { 3, 4 };     /* { dg-error "not constant" } */

void
builtins (struct foreign *pointer)
{
  __builtin_apply_args ();                                     /* { dg-error "__builtin_apply_args" } */
  __builtin_apply (builtins, pointer, 8);                      /* { dg-error "__builtin_apply" } */
  __builtin_return (pointer);                                  /* { dg-error "__builtin_return" } */
  __builtin_clear_padding (pointer);                           /* { dg-error "__builtin_clear_padding" } */
  __builtin_has_attribute (builtins, 0);                       /* { dg-error "__builtin_has_attribute" } */
}
