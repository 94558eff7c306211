/* Each mode has its own return, and XTheadInt serves only the machine's.  */
/* { dg-options "-O2 -march=rv32imac_xtheadint" } */
/* { dg-final { scan-assembler {\nuser:.*\turet\n.*\nsupervisor:.*\tsret\n.*\nmachine:.*\tth\.ipush\n.*\tth\.ipop\n} } } */
/* { dg-final { scan-assembler-times {\tth\.ipush} 1 } } */

void serve (void);

__attribute__ ((interrupt ("user"))) void user (void) { serve (); }
__attribute__ ((interrupt ("supervisor"))) void supervisor (void) { serve (); }
__attribute__ ((interrupt ("machine"))) void machine (void) { serve (); }
