/* { dg-options "-O2" } */
unsigned tenth (unsigned x) { return x / 10; }
long remainder7 (long x) { return x % 7; }
/* { dg-final { scan-assembler-not {\t(div|rem)u?w?\t} } } */

extern void a (void), b (void), c (void), d (void), e (void);
void table (int x) { switch (x) { case 1: a (); break; case 2: b (); break; case 3: c (); break; case 4: d (); break; case 6: e (); } }
/* { dg-final { scan-assembler-times {\tjr\t[at][0-9]} 1 } } */

extern void use (char *);
void shares (void) { { char one[600]; use (one); } { char other[600]; use (other); } }
/* { dg-final { scan-assembler {addi\tsp,sp,-6[0-9][0-9]} } } */

struct record { long fields[6]; };
void copy (struct record *to, struct record *from) { *to = *from; }
/* { dg-final { scan-assembler-not "memcpy" } } */
