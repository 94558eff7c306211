#include <stdio.h>
#include <stdlib.h>

struct node {
  int value;
  struct node *next;
};

struct node *reverse(struct node *list) {
  struct node *done = NULL;
  while (list) {
    struct node *rest = list->next;
    list->next = done, done = list, list = rest;
  }
  return done;
}

int main(void) {
  struct node *list = NULL;
  for (int i = 1; i <= 6; i++) {
    struct node *first = malloc(sizeof *first);
    *first = (struct node){i * i, list};
    list = first;
  }
  for (struct node *at = reverse(list), *next; at; at = next) {
    next = at->next;
    printf("%d%s", at->value, next ? " -> " : "\n");
    free(at);
  }
}

/* { dg-output {\n1 -> 4 -> 9 -> 16 -> 25 -> 36\n$} } */
