/* The mode in the declaration of a pointer is the pointer's, and not that of what it points to. */
short *pointer __attribute__((mode(pointer)));
_Static_assert(sizeof *pointer == sizeof(short), "");
