/* What is worked out while compiling agrees with what happens at run time. */
/* { dg-additional-options "-Wno-pointer-to-int-cast" } */
#define CHECK(condition) if (!(condition)) return __LINE__

static _Complex double huge = (1e200 + 1e200i) / (1e200 + 1e200i), tiny = (1e-200 + 0i) / 1e-200i;
static _Complex float single = (3e30f + 4e30if) / 1e30if;

void *volatile high = (void *)~0x7fffffffUL;
static long long folded = (long long)(void *)~0x7fffffffUL;

struct message { int length; union { char bytes[1]; short halves[1]; } data; };

__attribute__((noipa)) static __SIZE_TYPE__ room(struct message *message) {
    return __builtin_object_size(message->data.bytes, 1);
}

int main(void) {
    CHECK(huge == 1 && tiny == -1.0i);
    CHECK(__real__ single > 3.99f && __imag__ single < -2.99f);
    CHECK(folded == (long long)high && folded < 0);
    CHECK(room(0) == (__SIZE_TYPE__)-1);
    return 0;
}
