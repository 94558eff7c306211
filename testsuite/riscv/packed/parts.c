/* Which parts each spelling has.  */
/* { dg-levels "-march=rv32imcp -DPAIRS -DBITS" -march=rv32imc_zpn "-march=rv32imc_zpsfoperand -DPAIRS" "-march=rv32imc_zbpbo -DBITS" "-march=rv64gc_zpn -DPAIRS" -march=rv32imcp_xtheade "-march=rv64gcp_xtheadc -DPAIRS" "-mcpu=e906fp -DPAIRS" "-mcpu=e907p -DPAIRS" } */

#if __riscv_dsp != 1 || !defined __riscv_zpn
#error "each has Zpn"
#endif
#if defined __riscv_zpsfoperand != defined PAIRS || defined __riscv_zbpbo != defined BITS
#error "the other parts"
#endif

unsigned sum (unsigned a, unsigned b) { return __rv_add8 (a, b); }
