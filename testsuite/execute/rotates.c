/* Two shifts are a rotate exactly when their counts add up to a multiple of the width.  */
#define OPAQUE __attribute__ ((noipa))

/* The two counts, from n, m and the width W. The first six pairs are rotates, and the others are nearly so.  */
#define COUNTS(X, ...) \
  X (offset, n + 1, W - (n + 1), __VA_ARGS__) \
  X (masked, n & (W - 1), -n & (W - 1), __VA_ARGS__) \
  X (half_masked, n - 3, (W - (n - 3)) & (W - 1), __VA_ARGS__) \
  X (reversed, (7 - n) & (W - 1), -(7 - n) & (W - 1), __VA_ARGS__) \
  X (inverted, ~n & (W - 1), (n + 1) & (W - 1), __VA_ARGS__) \
  X (difference, (n - m) & (W - 1), (m - n) & (W - 1), __VA_ARGS__) \
  X (one_short, n, W - 1 - n, __VA_ARGS__) \
  X (half_width, n & (W - 1), (W / 2 - n) & (W - 1), __VA_ARGS__) \
  X (narrow_mask, n & (W / 2 - 1), -n & (W - 1), __VA_ARGS__) \
  X (same_sign, n & (W - 1), (n + W) & (W - 1), __VA_ARGS__) \
  X (same_difference, (n - m) & (W - 1), (n - m + W) & (W - 1), __VA_ARGS__) \
  X (truth, (_Bool) n, -n & (W - 1), __VA_ARGS__)

#define TYPES(X) \
  COUNTS (X, 1, unsigned, int) COUNTS (X, 2, unsigned, unsigned long long) \
  COUNTS (X, 3, unsigned long long, int) COUNTS (X, 4, unsigned long long, unsigned char)

/* Gives zero where a count is out of range, and -1 where the shifts disagree with those by hidden counts.  */
#define DEFINE(name, left, right, id, Word, Count) \
  OPAQUE Word name##_##id (Word x, Count n, Count m) \
  { \
    enum { W = 8 * sizeof x }; \
    return x << (left) | x >> (right); \
  } \
  OPAQUE int check_##name##_##id (Word x, Count n, Count m) \
  { \
    enum { W = 8 * sizeof x }; \
    volatile unsigned long long up = (left), down = (right); \
    if (up >= W || down >= W) \
      return 0; \
    return name##_##id (x, n, m) == (x << up | x >> down) ? 1 : -1; \
  }
TYPES (DEFINE)

#define RUN(name, left, right, id, Word, Count) \
  for (int n = -70, checked = 0; n <= 70; n++) \
    { \
      int verdict = check_##name##_##id ((Word) 0x9e3779b97f4a7c15, n, 5); \
      checked += verdict; \
      if (verdict < 0 || (n == 70 && checked < 30)) \
        __builtin_abort (); \
    }

int main (void)
{
  TYPES (RUN)
  return 0;
}
