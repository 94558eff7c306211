/* Memory from alloca outlives the block, even one that has a variable-length array. */
#define CHECK(condition) if (!(condition)) return __LINE__

__attribute__((noipa)) static char *fill(char *bytes, int count, int value) {
    for (int i = 0; i < count; i++)
        bytes[i] = value;
    return bytes;
}

__attribute__((noipa)) static int after_loop(int count) {
    char *kept[3];
    for (int i = 0; i < 3; i++) {
        char array[count];
        fill(array, count, 9);
        if (i >= 0)
            kept[i] = fill(__builtin_alloca(count), count, i + 1);
        if (i == 1)
            continue;
    }
    char later[8 * count];
    fill(later, 8 * count, 7);
    return kept[0][5] * 100 + kept[1][5] * 10 + kept[2][5];
}

/* A block without alloca still gives its array back. */
__attribute__((noipa)) static int reuses_stack(int count) {
    char *first = fill(__builtin_alloca(count), count, 1), *seen[2];
    for (int i = 0; i < 2; i++) {
        char array[count];
        seen[i] = fill(array, count, 2);
    }
    __asm__("" : "+r"(seen[0]), "+r"(seen[1]));
    return seen[0] == seen[1] && first[0] == 1;
}

int main(void) {
    CHECK(after_loop(64) == 123);
    CHECK(reuses_stack(64));
    return 0;
}
