/* There are no caches, and no library to clear them. */
int puts(const char *);

int main(void) {
  char code[16];
  __builtin___clear_cache(code, code + sizeof code);
  puts("done");
}

/* { dg-output {\ndone\n$} } */
