/* { dg-options "-march=rv32imc_xdsp --md=$srcdir/../../examples/overlays/builtins.md" } */

unsigned
f (unsigned x, int width)
{
  x += __builtin_dsp_reverse (x, 1) + __builtin_dsp_reverse (x, 31);
  x += __builtin_dsp_reverse (x, 0); /* { dg-error "argument 2 of .* cannot be 0" } */
  x += __builtin_dsp_reverse (x, 32); /* { dg-error "cannot be 32" } */
  return __builtin_dsp_reverse (x, width); /* { dg-error "must be a constant" } */
}
