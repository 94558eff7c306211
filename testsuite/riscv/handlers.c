/* A handler saves what it and its callees change, and no more. A naked function has only its asm.  */
/* { dg-options "-O2 -fno-pie -march=rv64gc" } */
/* { dg-final { check-function-bodies "**" "" } } */

extern volatile int served;
void serve (void);

/*
** leaf:
**	addi\tsp,sp,-16
**	sd\ta5,8\(sp\)
**	lui\ta5,%hi\(served\)
**	sw\tzero,%lo\(served\)\(a5\)
**	ld\ta5,8\(sp\)
**	addi\tsp,sp,16
**	sret
*/
__attribute__ ((interrupt ("supervisor"))) void leaf (void) { served = 0; }

/*
** calling:
**	...
**	frcsr\tra
**	...
**	call\tserve
**	...
**	fscsr\tra
**	...
**	mret
*/
__attribute__ ((interrupt)) void calling (void) { serve (); }
/* { dg-final { scan-assembler-times {\tfsd\t} 20 } } */

__attribute__ ((naked)) void bare (void) { __asm__ ("j serve"); }
/* { dg-final { scan-assembler-not {\tret} } } */
