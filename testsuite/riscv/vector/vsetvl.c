/* One vsetvli serves a whole loop body, and leaves the loop if its length is invariant.  */
/* { dg-options "-O2 -march=rv64gcv -fno-schedule-insns -fno-schedule-insns2" } */
/* { dg-final { check-function-bodies "**" "" } } */
#include <riscv_vector.h>

/*
** splat_folds:
**	vsetvli\tzero,a1,e32,m1,ta,ma
**	vadd.vx\tv[0-9]+,v8,a0
**	vand.vi\tv8,v[0-9]+,7
**	ret
*/
vint32m1_t splat_folds (vint32m1_t a, int x, size_t vl)
{
  vint32m1_t sum = __riscv_vadd (__riscv_vmv_v_x_i32m1 (x, vl), a, vl);
  return __riscv_vand (sum, __riscv_vmv_v_x_i32m1 (7, vl), vl);
}

/*
** masked:
**	vsetivli\tzero,4,e16,m2,tu,mu
**	vsub.vv\tv8,v10,v12,v0.t
**	ret
*/
vint16m2_t masked (vbool8_t mask, vint16m2_t kept, vint16m2_t a, vint16m2_t b)
{
  return __riscv_vsub_tumu (mask, kept, a, b, 4);
}

void strip_mined (int32_t *out, const int16_t *in, size_t n)
{
  for (size_t vl; n > 0; n -= vl, in += vl, out += vl)
    {
      vl = __riscv_vsetvl_e32m2 (n);
      vint16m1_t x = __riscv_vle16_v_i16m1 (in, vl);
      __riscv_vse32 (out, __riscv_vwmul (x, x, vl), vl);
    }
}

void invariant (uint8_t *rows, size_t count, size_t vl)
{
  for (; count > 0; count--, rows += 64)
    __riscv_vse8 (rows, __riscv_vaaddu (__riscv_vle8_v_u8m1 (rows, vl), 3, __RISCV_VXRM_RDN, vl), vl);
}

/* { dg-final { scan-assembler-times {vseti?vli} 4 } } */
/* { dg-final { scan-assembler {(?n)csrwi\tvxrm,2\n(.*\n)*\.L\d+:\n\tvle8} } } */
