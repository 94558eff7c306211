/* The constant that the loop compares with is built once. */
/* { dg-options "-O2" } */
/* { dg-final { scan-assembler {li\t[at][0-7],77\n.*\.L\w+:} } } */
/* { dg-final { scan-assembler-not {\.L\w+:.*li\t[at][0-7],77} } } */
const char *find(const char *p) {
  while (*p != 77) p++;
  return p;
}
