/* The RISC-V vector intrinsics.  The compiler declares each type and function when it is used.  */

#ifndef _RISCV_VECTOR_H
#define _RISCV_VECTOR_H

#include <stddef.h>
#include <stdint.h>

#pragma riscv intrinsic "vector"

enum __RISCV_VXRM
{
  __RISCV_VXRM_RNU,
  __RISCV_VXRM_RNE,
  __RISCV_VXRM_RDN,
  __RISCV_VXRM_ROD
};

enum __RISCV_FRM
{
  __RISCV_FRM_RNE,
  __RISCV_FRM_RTZ,
  __RISCV_FRM_RDN,
  __RISCV_FRM_RUP,
  __RISCV_FRM_RMM
};

#endif
