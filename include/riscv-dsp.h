/* The vector types of the P extension.  The machine description declares its intrinsics, __rv_* and __rv__*.  */

#ifndef __RISCV_DSP_H
#define __RISCV_DSP_H

#ifndef __riscv_dsp
#error "<riscv-dsp.h> needs the P extension: add p or zpn to -march"
#endif

#include <stdint.h>

typedef long intXLEN_t;
typedef unsigned long uintXLEN_t;

typedef signed char int8x4_t __attribute__ ((__vector_size__ (4)));
typedef signed char int8x8_t __attribute__ ((__vector_size__ (8)));
typedef short int16x2_t __attribute__ ((__vector_size__ (4)));
typedef short int16x4_t __attribute__ ((__vector_size__ (8)));
typedef int int32x2_t __attribute__ ((__vector_size__ (8)));
typedef unsigned char uint8x4_t __attribute__ ((__vector_size__ (4)));
typedef unsigned char uint8x8_t __attribute__ ((__vector_size__ (8)));
typedef unsigned short uint16x2_t __attribute__ ((__vector_size__ (4)));
typedef unsigned short uint16x4_t __attribute__ ((__vector_size__ (8)));
typedef unsigned int uint32x2_t __attribute__ ((__vector_size__ (8)));

#endif
