_Thread_local int counter; /* { dg-error "thread-local storage is not supported" } */
int next(void) { return ++counter; }
