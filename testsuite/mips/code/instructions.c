/* { dg-final { check-function-bodies "**" "" } } */

/*
** both:
**	teq\t\$a1,\$zero,7
**	div\t\$zero,\$a0,\$a1
**	mf(lo|hi)\t.*
**	mf(lo|hi)\t.*
**	jr\t\$ra
**	addu\t\$v0,.*
*/
int both(int a, int b) { return a / b + a % b; }

/*
** products:
**	mult\t.*
**	madd\t.*
**	jr\t\$ra
**	mflo\t\$v0
*/
int products(int a, int b, int c, int d) { return a * b + c * d; }

/*
** accumulated:
**	mt(lo|hi)\t.*
**	mt(lo|hi)\t.*
**	madd\t\$a2,\$a3
**	...
*/
long long accumulated(long long sum, int a, int b) { return sum + (long long)a * b; }

/*
** chosen:
**	...
**	mov[nz]\t.*
**	...
*/
int chosen(int a, int b, int c) { return a ? b : c; }

/*
** field:
**	jr\t\$ra
**	ext\t\$v0,\$a0,3,9
*/
unsigned field(unsigned x) { return x >> 3 & 511; }

struct bits { unsigned low : 3, middle : 9, high : 20; };

/*
** set_field:
**	lw\t(\$t0),0\(\$a0\)
**	ins\t\$t0,\$a1,3,9
**	jr\t\$ra
**	sw\t\$t0,0\(\$a0\)
*/
void set_field(struct bits *p, unsigned x) { p->middle = x; }

/*
** misaligned:
**	lwl\t\$v0,3\(\$a0\)
**	jr\t\$ra
**	lwr\t\$v0,0\(\$a0\)
*/
int misaligned(const char *p) {
  int x;
  __builtin_memcpy(&x, p, 4);
  return x;
}
