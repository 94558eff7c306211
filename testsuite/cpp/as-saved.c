/* Saved with a byte-order mark, CRLF, a Latin-1 È and no last newline. */
#define LONG 1 + \
  2
_Static_assert(LO\
NG == 3 && __LINE__ == 5 && sizeof "È" == 2, "");
int caf\u00e9, *p = &caf√©;