/* In C23, structures with one tag and the same members are compatible, wherever they are defined. */
/* { dg-additional-options "-std=c23" } */
struct cell { int value; char (*row)[]; struct { short inner; }; int tail[]; } outer;

[[gnu::noipa]] int overwrite(struct cell *first, void *same) {
    first->value = first->inner = 1;
    struct cell { int value; char (*row)[3]; struct { short inner; }; int tail[0]; } *second = same;
    second->value = second->inner = 2;
    static_assert(sizeof *(1 ? first : second)->row == 3, "the composite type knows the length");
    return first->value + first->inner;
}

int main(void) { return overwrite(&outer, &outer) != 4; }
