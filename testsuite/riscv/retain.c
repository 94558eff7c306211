/* What has 'retain' gets a section that the linker does not discard. */
/* { dg-do assemble } */
/* { dg-options "-O2 -save-temps" } */
__attribute__((retain)) static int table[4] = {1};
__attribute__((retain, section(".notes"))) static const int note = 2;
__attribute__((retain)) static void hook(void) {}
__attribute__((used)) static int plain[4] = {3};

/* { dg-final { scan-assembler {\.section\t\.data\.table,"awR"} } } */
/* { dg-final { scan-assembler {\.section\t\.notes,"aR"} } } */
/* { dg-final { scan-assembler {\.section\t\.text\.hook,"axR",@progbits} } } */
/* { dg-final { scan-assembler-times {R"} 3 } } */
