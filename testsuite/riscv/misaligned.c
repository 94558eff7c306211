/* Only some cores, and -mno-strict-align, read a misaligned word in one access.  */
/* { dg-levels -mtune=generic -mtune=rocket "-mtune=c906 -DFAST" "-mtune=c908 -DFAST" "-mtune=c910 -DFAST" "-march=rv64gc_xtheadc -DFAST" "-mno-strict-align -DFAST" } */
/* { dg-options "-O2" } */
/* { dg-final { scan-assembler {\tlw\ta0,1\(a0\)} { target { any-opts -DFAST } } } } */
/* { dg-final { scan-assembler-times {\tlbu?\t} 4 { target { no-opts -DFAST } } } } */

struct __attribute__ ((packed)) record { char tag; int value; };

int value (struct record *record) { return record->value; }
