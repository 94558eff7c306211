/* T-Head's groups choose a core to tune for, and so does a function's own attribute.  */
/* { dg-levels -march=rv64gc_xtheadc -march=rv32imac_xtheade -march=rv64gc } */
/* { dg-options "-O2 -fdump-rtl-sched2-details" } */
/* { dg-final { scan-rtl-dump {c910_load} sched2 { target { any-opts -march=rv64gc_xtheadc } } } } */
/* { dg-final { scan-rtl-dump {e906_load} sched2 { target { any-opts -march=rv32imac_xtheade } } } } */
/* { dg-final { scan-rtl-dump {generic_load} sched2 { target { any-opts -march=rv64gc } } } } */
/* { dg-final { scan-rtl-dump {rocket_load} sched2 } } */

long plain (long *p, long a) { return *p + a; }
__attribute__ ((target ("tune=rocket"))) long tuned (long *p, long a) { return *p - a; }
