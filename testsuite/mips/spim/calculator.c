#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int add(int a, int b) { return a + b; }
int sub(int a, int b) { return a - b; }
int mul(int a, int b) { return a * b; }
int rem(int a, int b) { return a % b; }

const char operators[] = "+-*%";
int (*const actions[])(int, int) = {add, sub, mul, rem};

int main(void) {
  int stack[8], depth = 0;
  for (char *at = "12 5 - 100 * 6 23 + %"; *at;)
    if (*at == ' ') at++;
    else if (*at >= '0') stack[depth++] = strtol(at, &at, 10);
    else {
      depth--;
      stack[depth - 1] = actions[strchr(operators, *at++) - operators](stack[depth - 1], stack[depth]);
    }
  printf("= %d\n", stack[0]);
}

/* { dg-output {\n= 4\n$} } */
