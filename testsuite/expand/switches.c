/* A table needs five cases that lie close together; a few destinations get bit tests.  */
/* { dg-options "-O2" } */
void a (void), b (void), c (void), d (void), e (void);
#define CASE(value, action) case value: action (); break;

void five (int x) { switch (x) { CASE (0, a) CASE (1, b) CASE (2, c) CASE (3, d) CASE (4, e) } }
void four (int x) { switch (x) { CASE (0, a) CASE (1, b) CASE (2, c) CASE (3, d) } }
void sparse (int x) { switch (x) { CASE (0, a) CASE (100, b) CASE (200, c) CASE (300, d) CASE (400, e) } }
/* { dg-final { scan-assembler-times {\tjr\t} 1 } } */
/* { dg-final { scan-assembler {\tjr\t.*\nfour:} } } */

void members (int x) { switch (x) { case 0: case 3: case 5: case 8: case 10: a (); } }
/* { dg-final { scan-assembler {\tli\t\w+,1321\n} } } */
