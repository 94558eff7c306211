/* Choices that C leaves open, and that show only when the program runs.  */
/* { dg-levels "-O0 -fsigned-char -DTOP=-1" "-O2 -funsigned-char -DTOP=255" "-O2 -fsigned-char -DTOP=-1" } */
/* { dg-additional-options "-Wno-pointer-to-int-cast -Wno-div-by-zero" } */
#include <fenv.h>

#define CHECK(condition) do if (!(condition)) return __LINE__; while (0)

const int seven = 7;
const struct { int first, second; } pair = { 1, 2 };
int from_constants = seven + pair.second;
double infinite = 1.0 / 0.0;

volatile char top = (char) 255;
volatile double sink;
char *volatile high = (char *) -16;

int
main (void)
{
  CHECK (top == TOP && '\377' == TOP);
  CHECK (from_constants == 9);
  CHECK ((unsigned __int128) high == (unsigned __int128) -16);

  CHECK (__builtin_isinf (infinite) && !fetestexcept (FE_DIVBYZERO | FE_INVALID));
  sink = 1.0 / 0.0;
  CHECK (fetestexcept (FE_DIVBYZERO));
  sink = 0.0 / 0.0;
  CHECK (fetestexcept (FE_INVALID));
  return 0;
}
