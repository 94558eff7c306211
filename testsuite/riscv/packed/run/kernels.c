/* Four kernels of signal processing in plain C, against copies that volatile keeps scalar.
   tools/packed_kernels.py counts the instructions of this program's kernel_ functions. */
#include "../../machines/support/check.h"

#define KERNELS(prefix, qualifier)                                                                              \
  OPAQUE void prefix##fir (short *restrict out, qualifier short *in, qualifier short *taps, int count, int length) \
  {                                                                                                             \
    for (int i = 0; i < count; i++)                                                                             \
      {                                                                                                         \
        int sum = 0;                                                                                            \
        for (int k = 0; k < length; k++)                                                                        \
          sum += in[i + k] * taps[k];                                                                           \
        sum >>= 15;                                                                                             \
        out[i] = sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;                                             \
      }                                                                                                         \
  }                                                                                                             \
                                                                                                                \
  OPAQUE int prefix##dot (qualifier short *a, qualifier short *b, int count)                                    \
  {                                                                                                             \
    int sum = 0;                                                                                                \
    for (int i = 0; i < count; i++)                                                                             \
      sum += a[i] * b[i];                                                                                       \
    return sum;                                                                                                 \
  }                                                                                                             \
                                                                                                                \
  OPAQUE void prefix##add (short *restrict out, qualifier short *a, qualifier short *b, int count)              \
  {                                                                                                             \
    for (int i = 0; i < count; i++)                                                                             \
      {                                                                                                         \
        int sum = a[i] + b[i];                                                                                  \
        out[i] = sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;                                             \
      }                                                                                                         \
  }                                                                                                             \
                                                                                                                \
  OPAQUE int prefix##sad (qualifier unsigned char *a, qualifier unsigned char *b, int count)                    \
  {                                                                                                             \
    int sum = 0;                                                                                                \
    for (int i = 0; i < count; i++)                                                                             \
      sum += __builtin_abs (a[i] - b[i]);                                                                       \
    return sum;                                                                                                 \
  }

KERNELS (kernel_, const)
KERNELS (scalar_, const volatile)

#ifdef COUNTING
#define SAME(a, b) ((void) (a), (void) (b))
#else
#define SAME(a, b) CHECK ((a) == (b))
#endif

enum { SAMPLES = 256, TAPS = 32 };

static _Alignas (8) short loud[SAMPLES + TAPS + 4], other[SAMPLES + 4], quiet[SAMPLES + 4], got[SAMPLES + 4], wanted[SAMPLES + 4];

static void
compare (int first, int second, int count)
{
  kernel_fir (got, loud + first, quiet + second, count, TAPS - first);
  scalar_fir (wanted, loud + first, quiet + second, count, TAPS - first);
  for (int i = 0; i < SAMPLES; i++)
    SAME (got[i], wanted[i]);
  kernel_add (got + second, loud + first, other + second, count);
  scalar_add (wanted + second, loud + first, other + second, count);
  for (int i = 0; i < SAMPLES + 4; i++)
    SAME (got[i], wanted[i]);
  SAME (kernel_dot (loud + first, quiet + second, count), scalar_dot (loud + first, quiet + second, count));
  const unsigned char *a = (unsigned char *) loud + first, *b = (unsigned char *) other + second;
  SAME (kernel_sad (a, b, count), scalar_sad (a, b, count));
}

int
main (void)
{
  unsigned state = 1;
  for (unsigned i = 0; i < COUNT (loud); i++)
    {
      state = state * 1664525 + 1013904223;
      loud[i] = state >> 16;
      other[i % COUNT (other)] = state >> 8;
      quiet[i % COUNT (quiet)] = (signed char) (state >> 12);
    }
  compare (0, 0, SAMPLES);
#ifndef COUNTING
  for (int offsets = 0; offsets < 16; offsets++)
    compare (offsets / 4, offsets % 4, offsets + 11 * (offsets & 1));

  /* The one pair of products whose sum does not fit, which a saturating instruction would get wrong. */
  static _Alignas (8) const short a[8] = { -32768, 32767, -32768, -32768 }, b[8] = { 32767, -32768, -32768, -32768 };
  CHECK (kernel_dot (a, b, 8) == 65536);
#endif
  return 0;
}
