#include <stdio.h>

int main(void) {
  for (int i = 1; i <= 15; i++)
    if (i % 15 == 0) printf("FizzBuzz\n");
    else if (i % 5 == 0) printf("Buzz ");
    else if (i % 3 == 0) printf("Fizz ");
    else printf("%d ", i);
}

/* { dg-output {\n1 2 Fizz 4 Buzz Fizz 7 8 Fizz Buzz 11 Fizz 13 14 FizzBuzz\n$} } */
