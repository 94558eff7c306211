#define OPAQUE __attribute__((noipa))
#define CHECK(condition) ((condition) ? (void)0 : __builtin_exit(1 + __LINE__ % 255))
