#define CHECK(condition) if (!(condition)) return __LINE__

typedef int ints __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(4)));

__attribute__((noipa)) _Complex float square(_Complex float z) { return z * z; }
__attribute__((noipa)) ints scale(ints v, int by) { return v * by; }
volatile double infinity = __builtin_inf();

int main(void) {
  _Complex double z = square(1 + 2i);
  CHECK(z == -3 + 4i && ~z == -3 - 4i && z / (1 + 2i) == 1 + 2i && z != -3);
  __imag__ z += 1;
  CHECK(__imag__ z == 5 && (int)z == -3);
  _Complex int whole = 7 + 1i;
  CHECK(whole / (1 + 1i) == 4 - 3i);
  CHECK(__builtin_isinf(__real__(__builtin_complex(infinity, infinity) * __builtin_complex(1.0, 0.0))));

  ints v = scale((ints){1, -2, 3, -4}, 2), negative = v < 0;
  CHECK(negative[0] == 0 && negative[1] == -1 && (v >> 1)[3] == -4 && (-v)[2] == -6);
  CHECK(__builtin_shuffle(v, negative, (ints){7, 2, 8, 0})[0] == -1 && __builtin_shuffle(v, (ints){6})[0] == 6);
  CHECK(__builtin_convertvector(v, floats)[3] == -8.0f);
  bytes b = {255, 255, 255, 255};
  CHECK((int)b++ == -1 && (int)b == 0);
  return 0;
}
