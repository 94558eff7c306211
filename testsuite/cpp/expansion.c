/* Rescanning, painting, # and ##, checked by comparing the spelling of each expansion. */
/* { dg-do run } */
#include <string.h>

#define SPELL(...) #__VA_ARGS__
#define CHECK(text, ...) if (strcmp(SPELL(__VA_ARGS__), text)) return __LINE__

#define self self + 1
#define ping pong
#define pong ping
#define id(x) x
#define open id(
#define nothing
#define twice(x) x x
#define cat(a, b) a##b
#define cat3(a, b, c) a##b##c
#define late(x) x(2)
#define one 1
#define quote(x) #x
#define log(format, ...) print(format, ##__VA_ARGS__)
#define named(rest...) [rest]
#define optional(a, ...) f(a __VA_OPT__(,) __VA_ARGS__)
#define glued(a, ...) a##__VA_OPT__(x y)##a
#define quoted(...) #__VA_OPT__(got __VA_ARGS__)
#define chain(x) x chain
#define hash_hash # ## #

int main(void) {
  CHECK("self + 1", self);
  CHECK("self + 1", id(id(self)));
  CHECK("ping pong", ping pong);
  CHECK("id", id);
  CHECK("2", late(id));
  CHECK("late(2)", late(late));
  CHECK("1 1", twice(one));
  CHECK("oneone", cat(one, one));
  CHECK("1", cat(o, ne));
  CHECK("[] [a] [ac] [1.e+]", [cat(,)] [cat(a,)] [cat3(a,,c)] [cat3(1.,e,+)]);
  CHECK(">>= ##", cat(>, >=) hash_hash);
  CHECK("a b", a nothing b);
  CHECK("a b", id(a nothing)b);
  CHECK("[ ]", [twice()]);
  CHECK("[]", [id()]);
  CHECK("\"one + \\\"a\\\\n\\\"\"", quote(  one   +
                                          "a\n" ));
  CHECK("print(1) print(1,) print(1, 2, 3)", log(1) log(1,) log(1, 2, 3));
  CHECK("[] [1, 2]", named() named(1, 2));
  CHECK("f(1 ) f(1 ) f(1 , 2)", optional(1) optional(1, nothing) optional(1, 2));
  CHECK("pp px yp", glued(p) glued(p, 1));
  CHECK("\"\" \"got 1\"", quoted() quoted(one));
  CHECK("1 chain(2)", chain(1)(2));
  CHECK("0 0 1", twice(__COUNTER__) __COUNTER__);
  return open 0);
}
