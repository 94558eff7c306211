/* Which functions -fstack-protector guards.  */
/* { dg-options "-O2 -fstack-protector" } */
/* { dg-final { check-function-bodies "**" "" } } */

void use (void *);

/*
** eight_bytes:
**	...
**	call\t__stack_chk_fail.*
**	...
*/
void eight_bytes (void) { char bytes[8]; use (bytes); }

/*
** allocates:
**	...
**	call\t__stack_chk_fail.*
**	...
*/
void allocates (int size) { use (__builtin_alloca (size)); }

/*
** asks:
**	...
**	call\t__stack_chk_fail.*
**	...
*/
__attribute__ ((stack_protect)) void asks (void) { char byte; use (&byte); }

void seven_bytes (void) { char bytes[7]; use (bytes); }
__attribute__ ((no_stack_protector)) void declines (void) { char bytes[64]; use (bytes); }
/* { dg-final { scan-assembler-times {call\t__stack_chk_fail} 3 } } */
