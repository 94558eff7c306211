/* Calls that format nothing go to simpler functions, if their results are unused.  */
/* { dg-final { scan-assembler-times {(call|tail)\tputs} 2 } } */
/* { dg-final { scan-assembler-times {(call|tail)\tputchar} 2 } } */
/* { dg-final { scan-assembler-times {(call|tail)\tfputs} 1 } } */
/* { dg-final { scan-assembler-times {(call|tail)\tfwrite} 1 } } */
/* { dg-final { scan-assembler-times {(call|tail)\tprintf} 3 } } */
/* { dg-final { scan-assembler {"a line"} } } */

int printf(const char *, ...);
int fprintf(void *, const char *, ...);

void simple(void *stream, const char *text, int character) {
  printf("a line\n");
  printf("%s\n", text);
  printf("x");
  printf("%c", character);
  printf("");
  fprintf(stream, "%s", text);
  fprintf(stream, "no newline");
}

int kept(const char *text) {
  printf("100%%\n");
  printf("%s", text);
  return printf("counted\n");
}
