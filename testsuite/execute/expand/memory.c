/* Misaligned accesses, block copies and fills, shared and over-aligned slots, and narrow atomics.  */
extern void abort (void);
#define CHECK(c) do { if (!(c)) abort (); } while (0)

struct __attribute__ ((packed)) odd { char c; short s; int i; long long l; float f; double d; long double q; };
__attribute__ ((noipa)) void
negate (struct odd *p)
{
  p->s = -p->s, p->i = -p->i, p->l = -p->l, p->f = -p->f, p->d = -p->d, p->q = -p->q;
}

__attribute__ ((noipa)) void
expect (const void *block, int size, int first, int step)
{
  for (int i = 0; i < size; i++)
    CHECK (((const unsigned char *) block)[i] == (unsigned char) (first + i * step));
}

static _Alignas (16) unsigned char from[1200], to[1200];
#define BLOCK(size, align) \
  __builtin_memset (to, 0xee, sizeof to); \
  __builtin_memcpy (to + align, from + align, size); \
  expect (to + align, size, align, 1), expect (to + align + size, 8, 0xee, 0); \
  __builtin_memmove (to + 2 * align, to + align, size); \
  expect (to + 2 * align, size, align, 1); \
  __builtin_memset (to + align, from[7], size); \
  expect (to + align, size, 7, 0), expect (to, align, 0xee, 0)

__attribute__ ((noipa)) void
scopes (int n)
{
  char outer[40];
  __builtin_memset (outer, 1, 40);
  for (int i = 0; i < n; i++)
    {
      { char a[100]; __builtin_memset (a, 2, 100); expect (a, 100, 2, 0); }
      { _Alignas (128) char b[60]; __builtin_memset (b, 3, 60); expect (b, 60, 3, 0); CHECK ((__UINTPTR_TYPE__) b % 128 == 0); }
      { char c[n + i]; __builtin_memset (c, 4, n + i); expect (c, n + i, 4, 0); }
    }
  expect (outer, 40, 1, 0);
}

int
main (void)
{
  struct odd o = { 1, 0x1234, 0x12345678, 0x123456789abcdef, 1.5f, 2.1, 3.1L };
  negate (&o);
  CHECK (o.c == 1 && o.s == -0x1234 && o.i == -0x12345678 && o.l == -0x123456789abcdef);
  CHECK (o.f == -1.5f && o.d == -2.1 && o.q == -3.1L);

  for (int i = 0; i < 1200; i++)
    from[i] = i;
  BLOCK (3, 1); BLOCK (14, 2); BLOCK (23, 4); BLOCK (63, 8); BLOCK (191, 8); BLOCK (517, 8); BLOCK (1100, 16);
  scopes (3);

  _Alignas (4) unsigned char bytes[4] = { 1, 250, 3, 4 }, expected = 9;
  CHECK (__atomic_fetch_add (&bytes[1], 10, __ATOMIC_SEQ_CST) == 250);
  CHECK (__atomic_fetch_nand (&bytes[2], 1, __ATOMIC_RELAXED) == 3);
  CHECK (!__atomic_compare_exchange_n (&bytes[3], &expected, 5, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) && expected == 4);
  CHECK (__atomic_compare_exchange_n (&bytes[3], &expected, 5, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
  CHECK (bytes[0] == 1 && bytes[1] == 4 && bytes[2] == 254 && bytes[3] == 5);
  return 0;
}
