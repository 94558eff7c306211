/* { dg-options "-march=rv32imc_xdsp --md=$srcdir/../../examples/overlays/builtins.md" } */

unsigned
f (unsigned x, int width)
{
  x += __builtin_dsp_reverse (x, 1) + __builtin_dsp_reverse (x, 31);
  x += __builtin_dsp_reverse (x, 0); /* { dg-error "invalid argument to built-in function" } */
  x += __builtin_dsp_reverse (x, 32); /* { dg-error "invalid argument to built-in function" } */
  return __builtin_dsp_reverse (x, width); /* { dg-error "invalid argument to built-in function" } */
}
