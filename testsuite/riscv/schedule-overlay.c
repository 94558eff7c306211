/* { dg-options "-O2 --md=$srcdir/support/core.md -mcpu=acme -fdump-rtl-sched2-details" } */

long sum (const long *p, long a, long b) { return *p + (a ^ b); }

/* { dg-final { scan-rtl-dump {cycle +0: i\d+ \(acme_load\)\n;; cycle +0: i\d+ \(acme_other\)\n;; cycle +7:} sched2 } } */
