/* A struct of over 4,096 bytes is passed by its address, and the callee still has its own copy. */
/* { dg-final { scan-assembler {\.func[^\n]* change ?\(\s*\.param \.[ub]64 \S+\s*\)} } } */
#include <assert.h>

struct large { int words[1025]; } original = {{[1024] = 5}};

__attribute__((noipa)) int change(struct large copy) { return ++*(volatile int *)&copy.words[1024]; }

int main(void) { assert(change(original) == 6 && original.words[1024] == 5); }
