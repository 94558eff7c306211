/* { dg-do compile } */

__shared__ int initialized = 1;              /* { dg-error "cannot have an initializer" } */
__shared__ int tile[4];
int *into_tile = tile;                       /* { dg-error "takes an address in shared memory" } */
_Thread_local int per_thread = 1;            /* { dg-error "thread-local" } */
struct link { struct link *next; } ring = {&ring}; /* { dg-error "leads back to its own address" } */
struct big { char bytes[5000]; };

__global__ int with_result(void) { return 1; }  /* { dg-error "must return 'void'" } */
__global__ void variadic(int count, ...) {}     /* { dg-error "cannot take variable arguments" } */
__global__ void too_much(struct big big) {}     /* { dg-error "more than 4096 bytes" } */
__global__ void kernel(void) {}
void launch(void) { kernel(); }                 /* { dg-error "only the host can launch" } */
void twin(void) __attribute__((alias("launch"))); /* { dg-error "is an alias" } */
void *label(void) { here: return &&here; }      /* { dg-error "address of a label" } */
