# Start-up code for QEMU's test board, and the routines that have to touch contexts.
#
# Every call takes a context save area of 64 bytes from a free list. A link to one is its segment in bits 16 to 19, and
# its offset divided by 64 below that.

	.set	STACK_TOP, 0xa1400000
	.set	AREAS, 0x80100000
	.set	AREA_COUNT, 16384
	.set	FIRST_LINK, (AREAS >> 28 << 16) | ((AREAS >> 6) & 0xffff)
	# Supervisor mode, with the count of nested calls turned off.
	.set	STATUS, 0xbff
	# A trap ends the run with this status plus its class.
	.set	TRAPPED, 240

	.text
	.globl	_start, _exit, setjmp, longjmp

_start:
	movh.a	%sp, STACK_TOP >> 16
	mov	%d0, STATUS
	mtcr	$psw, %d0
	movh	%d0, hi:traps
	addi	%d0, %d0, lo:traps
	mtcr	$btv, %d0

	movh	%d0, FIRST_LINK >> 16
	addi	%d0, %d0, FIRST_LINK & 0xffff
	mtcr	$fcx, %d0
	movh.a	%a2, AREAS >> 16
	lea	%a3, AREA_COUNT - 2
1:	add	%d0, 1
	st.w	[%a2+]64, %d0
	loop	%a3, 1b
	# The trap for running out needs a few areas itself.
	add	%d0, -4
	mtcr	$lcx, %d0
	isync
	call	__run_program

# QEMU ends with the low byte of what is stored here.
_exit:
	movh.a	%a2, 0xf000
	st.w	[%a2]0, %d4
1:	j	1b

	.balign	256
traps:
	.irp	class, 0, 1, 2, 3, 4, 5, 6, 7
	.balign	32
	mov	%d4, TRAPPED + \class
	j	_exit
	.endr

# Points a2 to the area in which the latest call saved its caller's upper context.
	.macro	find_area
	mfcr	%d0, $pcxi
	extr.u	%d1, %d0, 16, 4
	sh	%d1, %d1, 28
	insert	%d1, %d1, %d0, 6, 16
	mov.a	%a2, %d1
	dsync
	.endm

	.macro	copy_area to, from
	mov.a	%a3, 15
1:	ld.w	%d0, [\from+]4
	st.w	[\to+]4, %d0
	loop	%a3, 1b
	.endm

# A jmp_buf is a copy of that area, and then the return address.
setjmp:
	find_area
	copy_area %a4, %a2
	st.a	[%a4]0, %a11
	mov	%d2, 0
	ret

# Returns from calls until the latest is one that setjmp's caller made, which the link to the area before it shows.
longjmp:
	find_area
	ld.w	%d0, [%a2]0
	ld.w	%d1, [%a4]0
	xor	%d0, %d1
	extr.u	%d0, %d0, 0, 20
	jz	%d0, 2f
	movh.a	%a11, hi:longjmp
	lea	%a11, [%a11]lo:longjmp
	ret
2:	copy_area %a2, %a4
	dsync
	ld.a	%a11, [%a4]0
	sel	%d2, %d4, %d4, 1
	ret
