/* { dg-options "-O2 -mcpu=tc39xx" } */
/* { dg-final { check-function-bodies "**" "" } } */

/*
** constants:
**	mov\t%d4,-32768
**	mov.u\t%d5,65535
**	movh\t%d6,4660
**	j\ttake
*/
void take(int, int, int);
void constants(void) { take(-32768, 65535, 0x12340000); }

/*
** one:
**	imask\t%e2,0,20,10
**	ret
*/
double one(void) { return 1; }

/* What lives across a call is in the upper context, so nothing is saved, and `ret` pops the frame.
** no_epilogue:
**	lea\t%sp,\[%sp\]-16
**	...
**	call\tuse
**	st.w\t\[%a15\]0,%d15
**	ret
*/
void use(char *);
void no_epilogue(int *to, int value) {
  char buffer[16];
  use(buffer);
  *to = value;
}

/*
** dot:
**	...
**	ld.w\t%d[0-9]+,\[%a4\+\]4
**	ld.w\t%d[0-9]+,\[%a5\+\]4
**	madd\t%e2,%e2,%d[0-9]+,%d[0-9]+
**	loop\t%a15,.*
**	...
*/
long long dot(const int *a, const int *b, int count) {
  long long sum = 0;
  for (int i = 0; i < count; i++)
    sum += (long long)a[i] * b[i];
  return sum;
}

/* The pointer never visits a data register.
** last:
**	mov.aa\t%a2,%a4
**	ld.a\t%a4,\[%a4\]0
**	jnz.a\t%a4,.*
**	ret
*/
void **last(void **node) {
  while (*node)
    node = *node;
  return node;
}

/*
** element:
**	addsc.a\t(%a[0-9]+),%a4,%d4,1
**	ld.h\t%d2,\[\1\]0
**	ret
*/
int element(const short *array, int index) { return array[index]; }

/*
** write_port:
**	movh.a\t%a15,61444
**	st.w\t\[%a15\]-24572,%d4
**	ret
*/
void write_port(int value) { *(volatile int *)0xf003a004 = value; }

/*
** add_pairs:
**	addx\t%d2,%d4,%d6
**	addc\t%d3,%d5,%d7
**	ret
*/
long long add_pairs(long long a, long long b) { return a + b; }

/*
** pair_is_less:
**	eq\t%d2,%d5,%d7
**	and.lt.u\t%d2,%d4,%d6
**	or.lt\t%d2,%d5,%d7
**	ret
*/
int pair_is_less(long long a, long long b) { return a < b; }

/*
** shift_right:
**	rsub\t(%d[0-9]+),%d5,0
**	sha\t%d2,%d4,\1
**	ret
*/
int shift_right(int x, int count) { return x >> count; }

/*
** move_field:
**	extr.u\t(%d[0-9]+),%d5,7,10
**	mul\t.*
**	insert\t%d2,%d4,%d[0-9]+,4,8
**	ret
*/
unsigned move_field(unsigned to, unsigned from) { return (to & ~0xff0) | ((from >> 7 & 0x3ff) * to << 4 & 0xff0); }

/*
** choose:
**	ge\t(%d[0-9]+),%d4,6
**	sel\t%d2,\1,%d5,%d6
**	ret
*/
int choose(int a, int b, int c) { return a > 5 ? b : c; }

/*
** multiply_least:
**	min\t(%d[0-9]+),%d4,%d5
**	madd\t%d2,%d6,\1,%d7
**	ret
*/
int multiply_least(int a, int b, int c, int d) { return c + (a < b ? a : b) * d; }

/*
** clamp:
**	sat.b\t%d2,%d4
**	ret
*/
int clamp(int x) { return x < -128 ? -128 : x > 127 ? 127 : x; }

/*
** add_or_most:
**	adds.u\t%d2,%d4,%d5
**	ret
*/
unsigned add_or_most(unsigned a, unsigned b) { return a + b < a ? -1u : a + b; }

/*
** add_saturating:
**	adds\t%d2,%d4,%d5
**	ret
*/
int add_saturating(int a, int b) {
  long long sum = (long long)a + b;
  return sum > __INT_MAX__ ? __INT_MAX__ : sum < -__INT_MAX__ - 1 ? -__INT_MAX__ - 1 : sum;
}

/*
** on_bit:
**	j(n?)z.t\t%d4,6,.*
**	...
*/
void on_bit(int x) {
  if (x & 64)
    use(0);
}

/*
** divide_once:
**	div\t%e[0-9]+,%d4,%d5
**	add\t.*
**	ret
*/
int divide_once(int a, int b) { return a / b + a % b; }

/*
** fused:
**	madd.f\t%d2,%d6,%d4,%d5
**	ret
*/
float fused(float a, float b, float c) { return a * b + c; }
