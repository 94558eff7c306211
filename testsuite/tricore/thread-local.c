/* { dg-error "no thread-local storage" "" { target *-*-* } 0 } */
_Thread_local int counter;
int next(void) { return ++counter; }
