/* { dg-options "-march=rv64gc" } */

__attribute__ ((target ("arch=+zbq"))) void unknown (void); /* { dg-error "unknown extension 'zbq'" } */
__attribute__ ((target ("arch=+zba,zbb"))) void unmarked (void); /* { dg-error "expected '\\+'" } */
__attribute__ ((target ("arch=rv32gc"))) void narrow (void); /* { dg-error "needs an -march that begins with 'rv64'" } */
__attribute__ ((target ("arch=rv64imac"))) void soft (void); /* { dg-error "needs the 'd' extension" } */
__attribute__ ((target ("avx2"))) void foreign (void); /* { dg-error "expected 'arch='" } */
__attribute__ ((target ("tune=rocket;tune=c910"))) void twice (void); /* { dg-error "appears twice" } */
__attribute__ ((target ("cpu=c9o6"))) void core (void); /* { dg-error "did you mean 'c906'" } */

void late (void) {}
__attribute__ ((target ("arch=+zba"))) void late (void); /* { dg-error "after the definition" } */

__attribute__ ((target ("arch=+zbb"))) long inside (long x) { return __builtin_riscv_orc_b (x); }
long outside (long x) { return __builtin_riscv_orc_b (x); } /* { dg-error "__builtin_riscv_orc_b" } */
