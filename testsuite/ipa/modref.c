/* { dg-do run } */
/* { dg-additional-options "-fdump-ipa-modref" } */

#define OUT_OF_LINE __attribute__((noinline))
struct pair { int first, second; } shared;
int *saved;
void absent(void);

OUT_OF_LINE void set(int *p) { *p = 5; }
OUT_OF_LINE void set_second(struct pair *p) { set(&p->second); }
OUT_OF_LINE int get_first(struct pair *p) { return p->first; }
OUT_OF_LINE void save(int *p) { saved = p; }
OUT_OF_LINE void bump_saved(void) { ++*saved; }

int main(void) {
  shared.first = 1, shared.second = 2;
  set_second(&shared);
  if (shared.first != 1) absent();
  if (shared.second != 5) return 1;

  struct pair local = {3, 4};
  if (get_first(&local) != 3) return 2;
  save(&local.first);
  local.first = 10;
  bump_saved();
  return local.first != 11;
}

/* { dg-final { scan-ipa-dump "set_second reads 0 and writes 1 places" modref } } */
