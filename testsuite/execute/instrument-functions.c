/* { dg-additional-options "-finstrument-functions" } */
#define QUIET __attribute__((no_instrument_function))

int depth;
void *entered, *left;
QUIET void __cyg_profile_func_enter(void *function, void *caller) { depth++, entered = function; }
QUIET void __cyg_profile_func_exit(void *function, void *caller) { depth--, left = function; }

int inner(void) { return depth; }
QUIET int main(void) { return inner() != 1 || depth != 0 || entered != inner || left != inner; }
