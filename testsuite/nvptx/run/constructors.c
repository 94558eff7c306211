/* { dg-output "^first second main last of all\n$" } */
/* { dg-final { scan-assembler {\.visible \.entry nvptx\$device\$init } } } */
#include <stdio.h>

__attribute__((destructor(101))) static void very_last(void) { printf("of all\n"); }
__attribute__((constructor)) static void second(void) { printf("second "); }
__attribute__((destructor)) static void last(void) { printf("%s ", "last"); }
__attribute__((constructor(200))) static void first(void) { printf("first "); }

int main(void) { printf("main "); }
