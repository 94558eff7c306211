#include <stdio.h>
#include <stdlib.h>

typedef struct tree {
  int key;
  struct tree *left, *right;
} tree;

tree *insert(tree *t, int key) {
  if (!t) (t = calloc(1, sizeof *t))->key = key;
  else if (key < t->key) t->left = insert(t->left, key);
  else t->right = insert(t->right, key);
  return t;
}

void walk(const tree *t, int depth) {
  if (!t) return;
  walk(t->left, depth + 1);
  printf("%d@%d ", t->key, depth);
  walk(t->right, depth + 1);
}

int main(void) {
  tree *t = NULL;
  for (int i = 1; i <= 10; i++) t = insert(t, i * 7 % 11);
  walk(t, 0);
  printf("end\n");
}

/* { dg-output {\n1@3 2@2 3@1 4@4 5@3 6@2 7@0 8@3 9@2 10@1 end\n$} } */
