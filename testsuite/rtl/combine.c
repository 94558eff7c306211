/* { dg-options "-O2" } */
/* { dg-final { check-function-bodies "**" "" } } */

/*
** scaled:
**	slli	(a[0-7]),a0,32
**	srli	a0,\1,30
**	ret
*/
unsigned long scaled(unsigned x) { return (unsigned long)x << 2; }

/*
** second_byte:
**	lbu	a0,1\(a0\)
**	ret
*/
unsigned second_byte(unsigned *p) { return *p >> 8 & 255; }

/* A volatile access keeps its width.
** second_byte_of_register:
**	lwu?	.*
**	...
*/
unsigned second_byte_of_register(volatile unsigned *p) { return *p >> 8 & 255; }

/*
** high_bit:
**	slli	(a[0-7]),a0,23
**	b(lt|ge)z?	\1,.*
**	...
*/
void called(void);
void high_bit(long x) {
  if (x & 1L << 40) called();
}
