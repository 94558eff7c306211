/* A transparent union is passed as its first member is, so either side of a call may name that instead. */
#define CHECK(condition) if (!(condition)) return __LINE__

typedef union { int *number; char *text; } pointer __attribute__((transparent_union));
typedef union __attribute__((transparent_union)) { short half; unsigned short bits; } small;

__attribute__((noipa)) static int plain(int *number, short half) { return *number + half; }
__attribute__((noipa)) static int joined(pointer at, small by) { return *at.number + by.half; }

int (*volatile with_unions)(pointer, small) = plain;
int (*volatile with_members)(int *, short) = joined;

int main(void) {
    int number = 10;
    CHECK(with_unions(&number, (short)-3) == 7);
    CHECK(with_members(&number, -3) == 7);
    return 0;
}
