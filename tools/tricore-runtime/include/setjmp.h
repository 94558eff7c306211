#pragma once

/* An upper context and a return address. */
typedef unsigned jmp_buf[17];

int setjmp(jmp_buf) __attribute__((__returns_twice__));
void longjmp(jmp_buf, int) __attribute__((__noreturn__));
