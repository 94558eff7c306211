/* Keeps the optimizer from seeing the arguments of the checks. */
#define KEEP __attribute__((noipa))

#define CHECK(condition) \
  do { \
    if (!(condition)) { \
      __builtin_printf("line %d\n", __LINE__); \
      __builtin_abort(); \
    } \
  } while (0)
