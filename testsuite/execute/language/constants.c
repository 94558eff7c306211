/* Static initializers: folded arithmetic, addresses, and designators that go back. */
#define CHECK(test) ((test) ? (void)0 : __builtin_abort())
#define SAME(a, b) CHECK(sizeof(a) == sizeof(b) && __builtin_memcmp(&a, &b, sizeof(a)) == 0)

struct point { int x, y; };
struct record { char name[6]; struct point at[2]; signed small : 3; unsigned wide : 20; union { long all; char first; }; };
#define RECORD { "hello", { { 1, 2 }, 3, 4 }, -2, 0xabcde, .all = -1, .name[1] = 'u', .at[0] = { .y = 5 }, .first = 7 }

struct record fixed = RECORD;
int ranges[][3] = { [0 ... 2] = { [1 ... 2] = 8 }, [1][2] = 9, 6 };
struct { int length; short tail[]; } flexible = { 3, { 4, 5, 6 } };
const int base = 40;
int derived = base + "\1\2"[1];
int *inside = &fixed.at[1].y - 1;
long distance = (char *)&fixed.at[1] - (char *)&fixed;
struct point *literal = &(struct point){ .y = 2 };
double infinite = 1.0 / 0.0, tenth = 0.1f;
double _Complex product = (1.0 + 2.0i) * (3.0 - 1.0i);
unsigned short units[] = u"é\U0001F600";

int main(void) {
    static const int expected[][3] = { { 0, 8, 8 }, { 0, 8, 9 }, { 6, 8, 8 } };
    SAME(ranges, expected);
    struct record automatic = RECORD, *both[] = { &fixed, &automatic };
    for (int i = 0; i < 2; i++) {
        struct record *r = both[i];
        CHECK(__builtin_strcmp(r->name, "hullo") == 0 && r->small == -2 && r->wide == 0xabcde && r->first == 7);
        CHECK(r->at[0].x == 0 && r->at[0].y == 5 && r->at[1].x == 3 && r->at[1].y == 4);
    }
    CHECK(fixed.all == 7 && flexible.tail[2] == 6 && derived == 42 && *inside == 3 && distance == 16);
    CHECK(literal->x == 0 && literal->y == 2 && infinite > 1e308 && tenth == 0x1.99999ap-4);
    CHECK(__real__ product == 5 && __imag__ product == 5);
    CHECK(sizeof units == 8 && units[0] == 0xe9 && units[1] == 0xd83d && units[2] == 0xde00);

    int calls = 0, shared[4] = { [0 ... 3] = ++calls };
    CHECK(calls == 1 && shared[0] == 1 && shared[3] == 1);
    return 0;
}
