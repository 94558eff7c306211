/* A debug counter allows only the first transformations of its kind.  */
/* { dg-options "-O2 -fdbg-cnt=tailc:1" } */
/* { dg-final { scan-assembler {\ttail\tfirst} } } */
/* { dg-final { scan-assembler {\tcall\tsecond} } } */

void first (void), second (void);

void one (void) { first (); }
void two (void) { second (); }
