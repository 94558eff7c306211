/* Naming another member of a union starts it afresh, in every element of a range. */
#define CHECK(condition) if (!(condition)) return __LINE__

union either { struct { int first, second; } pair; int single; };

union either after[3] = {[0 ... 2].single = 5, [1].pair.second = 7};
union either before[3] = {[0].single = 5, [1].pair.first = 4, [0 ... 2].pair.second = 7};
union either same[2][2] = {[0 ... 1][0 ... 1].pair = {1, 2}, [0][0].pair.second = 3};

int main(void) {
    CHECK(after[0].single == 5 && after[1].pair.first == 0 && after[1].pair.second == 7 && after[2].single == 5);
    CHECK(before[0].pair.first == 0 && before[1].pair.first == 4 && before[0].pair.second == 7);
    CHECK(same[0][0].pair.first == 1 && same[0][0].pair.second == 3 && same[0][1].pair.second == 2);
    return 0;
}
