/* The operators that the checker rewrites. */
/* { dg-additional-options "-w" } */
#define CHECK(test) ((test) ? (void)0 : __builtin_abort())

volatile double zero, huge = __builtin_inf();
int cell, calls;
int bump(void) { cell = 10; return ++calls; }
double old_style(narrow, real) signed char narrow; float real; { return narrow + real; }

typedef union { int *as_int; long *as_long; } either __attribute__((transparent_union));
int read_either(either pointer) { return *pointer.as_int; }

int last_of(int rows, int columns, int table[rows][columns]) { return table[rows - 1][columns - 1] + sizeof *table; }

int main(void) {
    cell += bump();
    CHECK(cell == 11 && (bump() ?: 99) == 2 && calls == 2 && read_either(&cell) == 10);
    CHECK(old_style(0x1ff, 0.5) == -0.5);

    _Bool flag = 0.25;
    CHECK(flag-- && !flag && --flag);
    struct { unsigned long long wide : 40; unsigned small : 2; } bits = { 1ull << 39, 3 };
    CHECK(bits.wide + bits.wide == 0 && bits.small - 4 < 0 && ++bits.small == 0);

    double _Complex scaled = huge * __builtin_complex(1.0, 2.0), shifted = 1.0 - __builtin_complex(1.0, zero);
    CHECK(__imag__ scaled == huge && __builtin_signbit(__imag__ shifted));
    CHECK(__builtin_isinf_sign(-huge) == -1 && __builtin_fpclassify(0, 1, 2, 3, 4, zero + 0x1p-1030) == 3);
    CHECK(!__builtin_islessgreater(huge - huge, zero) && __builtin_isnormal(zero + 1));

    unsigned carry;
    CHECK(__builtin_addc(-1u, cell, 1, &carry) == 10 && carry == 1 && __builtin_subc(cell, 10, 1, &carry) == -1u && carry == 1);
    CHECK(__builtin_addc(cell, 1, 0, &carry) == 11 && carry == 0 && __builtin_powi(zero + 2, -cell) == 0x1p-10);
    volatile float signaling = __builtin_nansf("");
    CHECK(__builtin_issignaling(signaling) && !__builtin_issignaling(huge) && !__builtin_issignaling(huge - huge));

    int n = 3, table[2][n++];
    typedef char row[n];
    n = 100;
    table[1][2] = 5;
    CHECK(sizeof(row) == 4 && last_of(2, 3, table) == 17 && &table[1] - table == 1);
    struct { char text[n + 1]; int after; } record;
    CHECK(sizeof record == 108 && (char *)&record.after - record.text == 104);
    return 0;
}
