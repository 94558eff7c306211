/* The least integer is its own magnitude, and yet a negative divisor.  */

#define CHECK(name, type, least)                                             \
  __attribute__((noipa)) type name##_quotient(type x) { return x / least; }  \
  __attribute__((noipa)) type name##_remainder(type x) { return x % least; } \
  static int name(void) {                                                    \
    return name##_quotient(least) == 1 && name##_quotient(least + 1) == 0    \
           && name##_quotient(5) == 0 && name##_remainder(least) == 0        \
           && name##_remainder(least + 1) == least + 1;                      \
  }

CHECK(narrow, int, (-__INT_MAX__ - 1))
CHECK(wide, long long, (-__LONG_LONG_MAX__ - 1))

int main(void) { return !(narrow() && wide()); }
