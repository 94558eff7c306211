/* A global register variable cannot have a register that the allocator uses.  */

register long counter asm ("a0");

long next (void) { return counter; }   /* { dg-error "never allocated" } */
