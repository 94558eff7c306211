/* Neighbouring variables are reached from one address, with the padding that the assembler will put between them.  */
/* { dg-do run } */
/* { dg-additional-options "-save-temps" } */
/* { dg-final { scan-assembler-not {lla\t[^\n]*(second|third)} } } */

long first[3] = {1, 2, 3};
char second[13] = "twelve bytes";
int third[5] = {4, 5, 6, 7, 8};
void *volatile addresses[] = {first, second, third};

__attribute__((noipa)) long sum(int at) { return first[at] + second[at] + third[at] + third[4]; }
__attribute__((noipa)) void *address(int which) { return which ? (void *)third : second; }

int main(void) { return sum(1) != 2 + 'w' + 5 + 8 || address(0) != addresses[1] || address(1) != addresses[2]; }
