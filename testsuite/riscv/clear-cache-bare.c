/* Without an operating system, the hart that wrote the code runs it.  */
/* { dg-options "-O2 --target=riscv32-unknown-elf -march=rv32i_zifencei" } */
/* { dg-final { scan-assembler {\tsw\t.*\tfence\.i\n} } } */
/* { dg-final { scan-assembler-not __clear_cache } } */

void patch (unsigned *code)
{
  *code = 0x13;
  __builtin___clear_cache (code, code + 1);
}
