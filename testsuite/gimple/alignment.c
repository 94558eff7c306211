/* A copy through a byte pointer is one load where the address is known to be aligned, and not where it is not. */
/* { dg-do run } */
/* { dg-options "-O2 -mstrict-align" } */
/* { dg-final { check-function-bodies "**" "" } } */
static _Alignas(16) unsigned char bytes[72] = {1, 2, [8] = 3, [64] = 4};

static unsigned long read_word(const unsigned char *p) {
  unsigned long word;
  __builtin_memcpy(&word, p, sizeof word);
  return word;
}

/*
** every_eighth:
**	...
**	ld	.*
**	...
*/
__attribute__((noipa)) unsigned long every_eighth(int count) {
  unsigned long sum = 0;
  for (const unsigned char *p = bytes; count--; p += 8) sum += read_word(p);
  return sum;
}

/*
** every_fourth:
**	...
**	lwu?	.*
**	...
*/
__attribute__((noipa)) unsigned long every_fourth(int count) {
  unsigned long sum = 0;
  for (const unsigned char *p = bytes; count--; p += 4) sum += read_word(p);
  return sum;
}

int main(void) {
  bytes[1] = 0;
  return every_eighth(9) != 8 || every_fourth(3) != 4 + (3ul << 32);
}
