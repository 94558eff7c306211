/* Loads, stores and divisions leave loops only where that changes nothing, and copies keep their direction.  */
/* { dg-levels -O1 -O3 } */
extern void abort (void);
#define CHECK(c) do { if (!(c)) abort (); } while (0)
#define APART __attribute__ ((noipa))

int total;
APART void accumulate (const int *p, int n) { for (int i = 0; i < n; i++) total += p[i]; }
APART void count (const short *p, int n) { for (int i = 0; i < n; i++) { total++; if (!p[i]) return; total += 2; } }
APART int guarded (const int *p, int d, int n) { int s = 0; for (int i = 0; i < n; i++) if (i > 5) s += *p / d; return s; }
APART void mark (int *p, const char *s) { for (; *s; s++) if (*s == '!') *p = 1; }
APART void smear (char *p, int n) { for (int i = 0; i < n; i++) p[i + 1] = p[i]; }
APART void shift_down (char *p, int n) { for (int i = 0; i < n; i++) p[i] = p[i + 1]; }
APART void shift_up (char *p, int n) { for (int i = n; i > 0; i--) p[i] = p[i - 1]; }
APART void copy (char *to, const char *from, int n) { while (n--) *to++ = *from++; }
APART char *fill (char *p, unsigned n, char c) { while (n--) *p++ = c; return p; }
APART int either (const int *p, int n, int negate) { int s = 0; for (int i = 0; i < n; i++) if (negate) s -= p[i]; else total++; return s; }

static const int constant = 4;

int
main (void)
{
  total = 5;
  accumulate (&total, 1), accumulate (0, 0), count ((short[]) { 1, 1, 0 }, 3);
  CHECK (total == 17 && guarded (0, 0, 5) == 0 && guarded (&constant, 2, 8) == 4);
  mark ((int *) &constant, "read only");
  CHECK (either (&constant, 1, 1) == -4 && either (0, 3, 0) == 0 && total == 20);

  char text[] = "abcdefgh";
  shift_down (text, 3);
  CHECK (!__builtin_strcmp (text, "bcddefgh"));
  shift_up (text + 3, 3);
  CHECK (!__builtin_strcmp (text, "bcdddefh"));
  smear (text, 2), copy (text + 6, text + 5, 2);
  CHECK (!__builtin_strcmp (text, "bbbddeee"));
  CHECK (fill (text, 0, 'x') == text && fill (text + 1, 3, 'x') == text + 4 && !__builtin_strcmp (text, "bxxxdeee"));
  return 0;
}
