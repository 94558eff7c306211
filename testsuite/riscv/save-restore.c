/* libgcc saves the registers, and only a function without a frame keeps its sibling call.  */
/* { dg-options "-O2 -fno-pie -msave-restore" } */
/* { dg-final { scan-assembler {\nframeless:.*\ttail\tfirst\n} } } */
/* { dg-final { scan-assembler {\nframed:.*__riscv_save_\d.*\tcall\tsecond\n.*__riscv_restore_\d} } } */

int first (int), second (int);

int frameless (int x) { return first (x + 1); }
int framed (int x) { return second (first (x) + x); }
