/* Each callee is small and declared inline, so only what it uses keeps it a call.  */
#include <stdarg.h>
int setjmp(void *);
void use(void *);
static inline int variadic(int n, ...) { va_list list; va_start(list, n); n = va_arg(list, int); va_end(list); return n; }
static inline int sets_jump(void *buffer) { return setjmp(buffer); }
static inline int jumps(int x) { void *volatile to = x ? &&one : &&two; goto *to; one: return 1; two: return 2; }
static inline void allocates(int n) { use(__builtin_alloca(n)); }
static inline void variable_array(int n) { char bytes[n]; use(bytes); }
static inline void frame(void) { use(__builtin_frame_address(0)); }
static inline void caller(void) { use(__builtin_return_address(0)); }
static inline void plain(void *p) { use(p); }

int f(int n, void *p) {
  allocates(n), variable_array(n), frame(), caller(), plain(p);
  return variadic(n, n) + sets_jump(p) + jumps(n);
}
/* { dg-final { scan-assembler-times {\tcall\t(variadic|sets_jump|jumps|allocates|variable_array|frame|caller)\n} 7 } } */
/* { dg-final { scan-assembler-not "plain" } } */
