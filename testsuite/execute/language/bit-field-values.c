/* Which values keep the width of the bit-field that they came from. */
#define CHECK(condition) if (!(condition)) return __LINE__

struct { unsigned three : 3; int four : 4; unsigned long long forty : 40; } bits = {1, 1, 2};
typedef signed char bytes __attribute__((vector_size(8)));
volatile int five = 5;

__attribute__((noipa)) static signed char two(void) { return 2; }

int main(void) {
    CHECK(+bits.three - 2 < 0);
    CHECK(+(unsigned)bits.three - 2 > 0);

    CHECK(__builtin_add_overflow_p(five, 3, bits.three) && !__builtin_add_overflow_p(five, 2, bits.three));
    CHECK(__builtin_add_overflow_p(5, 3, bits.four) && !__builtin_sub_overflow_p(-3, 5, bits.four));
    CHECK(__builtin_sub_overflow_p(-4, five, bits.four) && !__builtin_sub_overflow_p(-3, five, bits.four));
    CHECK(__builtin_mul_overflow_p(1LL << 38, five, bits.forty) && !__builtin_mul_overflow_p(1LL << 37, five, bits.forty));

    long long quotient = -8;
    quotient /= (two(), bits.forty);
    CHECK(quotient == -4);

    bytes vector = {1, 2, 3};
    vector += two();
    CHECK(vector[2] == 5 && vector[7] == 2);
    return 0;
}
