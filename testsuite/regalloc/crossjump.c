/* { dg-do compile } */
/* { dg-options "-Os -fno-tree-tail-merge -fno-tree-sink" } */
/* { dg-final { scan-assembler-times {call\tcommon} 1 } } */
/* { dg-final { scan-assembler-times {call\tlast} 1 } } */

void first(void), second(void), common(int), last(void);

int ends_alike(int way) {
  if (way) {
    first();
    common(7);
    last();
  } else {
    second();
    common(7);
    last();
  }
  return 0;
}
