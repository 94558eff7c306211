/* { dg-options "-march=rv32imcp" } */

unsigned
f (unsigned x, unsigned y)
{
  x = __rv_sclip8 (x, 7) + __rv_uclip32 (x, 31) + __rv_insb (x, y, 3);
  x = __rv_sclip8 (x, 8); /* { dg-error "argument 2 of '__rv_sclip8' cannot be 8" } */
  x = __rv__uclip16 (x, -1); /* { dg-error "argument 2 of '__rv__uclip16' cannot be" } */
  x = __rv_insb (x, y, 4); /* { dg-error "argument 3 of '__rv_insb' cannot be 4" } */
  return __rv_uclip32 (x, y); /* { dg-error "must be a constant" } */
}
