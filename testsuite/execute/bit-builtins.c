/* The type-generic bit builtins, against loops over the bits. */
void abort(void);
#define EXPECT(condition) if (!(condition)) abort()

#define CHECKER(T) \
    __attribute__((noipa)) static void check_##T(T x) { \
        int bits = 8 * sizeof x, ones = 0, width = 0, low = bits; \
        for (int i = 0; i < bits; i++) \
            if (x >> i & 1) ones++, width = i + 1, low = low < i ? low : i; \
        T inverse = ~x, floor = x ? (T)1 << (width - 1) : 0; \
        EXPECT(__builtin_clzg(x, -1) == (x ? bits - width : -1) && __builtin_ctzg(x, -1) == (x ? low : -1)); \
        EXPECT(__builtin_popcountg(x) == ones && __builtin_parityg(x) == ones % 2); \
        EXPECT(__builtin_stdc_leading_zeros(x) == bits - width && __builtin_stdc_leading_ones(inverse) == bits - width); \
        EXPECT(__builtin_stdc_trailing_zeros(x) == low && __builtin_stdc_trailing_ones(inverse) == low); \
        EXPECT(__builtin_stdc_first_leading_one(x) == (x ? bits - width + 1 : 0)); \
        EXPECT(__builtin_stdc_first_leading_zero(inverse) == __builtin_stdc_first_leading_one(x)); \
        EXPECT(__builtin_stdc_first_trailing_one(x) == (x ? low + 1 : 0)); \
        EXPECT(__builtin_stdc_first_trailing_zero(inverse) == __builtin_stdc_first_trailing_one(x)); \
        EXPECT(__builtin_stdc_count_ones(x) == ones && __builtin_stdc_count_zeros(x) == bits - ones); \
        EXPECT(__builtin_stdc_has_single_bit(x) == (ones == 1) && __builtin_stdc_bit_width(x) == width); \
        EXPECT(__builtin_stdc_bit_floor(x) == floor); \
        EXPECT(__builtin_stdc_bit_ceil(x) == (x == 0 ? 1 : ones == 1 ? x : (T)(2 * floor))); \
    }

typedef unsigned char byte;
typedef unsigned long long wide;
#ifdef __SIZEOF_INT128__
typedef unsigned __int128 widest;
#else
typedef wide widest;
#endif
CHECKER(byte) CHECKER(unsigned) CHECKER(wide) CHECKER(widest)

_Static_assert(__builtin_clzg((byte)1) == 7 && __builtin_stdc_bit_ceil(5u) == 8, "");
_Static_assert(__builtin_clrsbg((signed char)-2) == 6 && __builtin_ffsg((short)-4) == 3, "");

int main(void) {
    for (int shift = 0; shift < 8 * sizeof(widest); shift += 7)
        for (int digits = -2; digits < 7; digits++) {
            widest x = (widest)digits << shift;
            check_byte(x), check_unsigned(x), check_wide(x), check_widest(x);
        }
    unsigned once = 4, expected = 7;
    EXPECT(__builtin_stdc_bit_floor(once++) == 4 && once == 5);

    /* The atomic builtins that name their size take any pointer. */
    void *object = &once;
    EXPECT(__sync_fetch_and_add_4(object, 2) == 5 && __atomic_load_4(object, __ATOMIC_RELAXED) == 7);
    EXPECT(__atomic_compare_exchange_4(object, &expected, 9, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) && once == 9);
    return 0;
}
