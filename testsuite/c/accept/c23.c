/* { dg-do compile } */
/* { dg-options "-std=c23 -pedantic-errors" } */

struct pair { int first, second; };
struct pair { int first, second; };
constexpr struct pair origin = { .second = 1'000 };
constexpr double ratio = 0.5;
static_assert(origin.second == 1000 && origin.first == 0b0);
static_assert((int)ratio == 0, "a named constant may be cast");

enum byte : unsigned char { LAST = 255 };
static_assert(sizeof LAST == 1 && sizeof(bool) == 1 && true);
static_assert(_Generic(nullptr, typeof(nullptr): true, default: false));
static_assert(_Generic(&(typeof_unqual(origin)){}, struct pair *: true));

[[nodiscard("why")]] int any(...);
int unnamed(int, [[maybe_unused]] int second) {
    auto copy = origin;
    int *kept = &(static int){ 1 };
again:
    int empty[2] = {};
    if (any(copy.first, kept, empty))
        goto again;
    return 0;
end:
}
