/* { dg-do compile } */
long char both; /* { dg-error "'char' does not go with" } */
static extern int classes; /* { dg-error "multiple storage classes" } */
int restrict plain; /* { dg-error "invalid use of 'restrict'" } */
int negative[-1]; /* { dg-error "size of array is negative" } */
int functions[2](void); /* { dg-error "array of functions" } */
int returns(void)[2]; /* { dg-error "cannot return" } */
_Alignas(2) int reduced; /* { dg-error "cannot reduce alignment" } */
int odd __attribute__((aligned(3))); /* { dg-error "not a positive power of 2" } */
int unknown __attribute__((wibble)); /* { dg-warning "'wibble' attribute directive ignored" } */
int misplaced __attribute__((noinline)); /* { dg-warning "'noinline' attribute ignored" } */
void missing(void) __attribute__((alias("nowhere"))); /* { dg-error "aliased to undefined symbol" } */

int twice = 1;
int twice = 2; /* { dg-error "redefinition of 'twice'" } */
long twice; /* { dg-error "conflicting types for 'twice'" } */
int kind;
void kind(void); /* { dg-error "different kind of symbol" } */
extern int linkage;
static int linkage; /* { dg-error "static declaration of 'linkage' follows non-static" } */
int promoted();
int promoted(char); /* { dg-error "conflicting types" } */

struct members {
    int same, same; /* { dg-error "duplicate member 'same'" } */
    struct members itself; /* { dg-error "incomplete type" } */
    int wide : 33; /* { dg-error "exceeds its type" } */
    float real : 1; /* { dg-error "invalid type" } */
    int early[]; /* { dg-error "not at end of struct" } */
    int last;
};
struct members { int again; }; /* { dg-error "redefinition of 'struct members'" } */
union members *wrong; /* { dg-error "wrong kind of tag" } */
enum { TOO_LATE = both }; /* { dg-error "not an integer constant" } */
struct never tentative; /* { dg-error "storage size of 'tentative' isn't known" } */
_Static_assert(sizeof(int) == 1, "bytes"); /* { dg-error "static assertion failed: .bytes." } */

void parameters(int a, int a); /* { dg-error "redefinition of parameter 'a'" } */
void local(int n) {
    int n; /* { dg-error "different kind of symbol" } */
    int once, once; /* { dg-error "redeclaration of 'once' with no linkage" } */
    static int sized[once]; /* { dg-error "isn't constant" } */
    int unsized[]; /* { dg-error "array size missing" } */
}
