__attribute__ ((interrupt)) int result (void) { return 0; } /* { dg-error "cannot return a value" } */
__attribute__ ((interrupt)) void argument (int cause) {} /* { dg-error "cannot have arguments" } */
