/* An attribute inside a declarator that describes the function pointed to says nothing of the one declared. */
/* { dg-additional-options "-w" } */
void exit(int) __attribute__((noreturn));

__attribute__((noipa)) static void (__attribute__((noreturn)) *way_out(void))(int) { return exit; }

int main(void) {
    way_out()(0);
    return 1;
}
