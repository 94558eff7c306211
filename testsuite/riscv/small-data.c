/* Without PIC, small variables go where gp reaches them.  */
/* { dg-levels -fno-pie "-fno-pie -msmall-data-limit=4" -fPIE } */
/* { dg-final { scan-assembler {\.sdata} { target { no-opts "-msmall-data-limit=4" "-fPIE" } } } } */
/* { dg-final { scan-assembler-not {\.sdata} { target { any-opts "-msmall-data-limit=4" "-fPIE" } } } } */

long eight_bytes = 1;
