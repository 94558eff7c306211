/* An integer at any address goes through a vector of bytes, and touches no neighbour.  */
/* { dg-do run } */
/* { dg-options "-O2 -march=rv64gcv -mstrict-align -save-temps" } */
/* { dg-final { scan-assembler-times {\tvmv\.x\.s\t} 3 } } */
/* { dg-final { scan-assembler-times {\tvmv\.s\.x\t} 2 } } */

#define APART __attribute__((noipa))

struct __attribute__((packed)) record { char before; unsigned long wide; int narrow; char after; };

APART unsigned long wide(struct record *r) { return r->wide; }
APART long narrow(struct record *r) { return r->narrow; }
APART unsigned long narrow_unsigned(struct record *r) { return (unsigned)r->narrow; }
APART void set_wide(struct record *r, unsigned long value) { r->wide = value; }
APART void set_narrow(struct record *r, int value) { r->narrow = value; }
/* A device may not take vector accesses.  */
APART int narrow_volatile(volatile struct record *r) { return r->narrow; }

struct record record = {.before = 1, .after = 2};

int main(void) {
  set_narrow(&record, -0x01020304);
  set_wide(&record, 0x8899aabbccddeeff);
  return wide(&record) != 0x8899aabbccddeeff || narrow(&record) != -0x01020304 || narrow_unsigned(&record) != 0xfefdfcfc
         || narrow_volatile(&record) != -0x01020304 || record.before != 1 || record.after != 2
         || ((volatile unsigned char *)&record)[1] != 0xff;
}
