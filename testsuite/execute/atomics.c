#include <stdatomic.h>
#define CHECK(condition) if (!(condition)) return __LINE__

struct point { short x, y; };
atomic_int counter = 5;
_Atomic unsigned char small = 250;
_Atomic double real = 1.5;
_Atomic struct point point;
int array[4];
int *_Atomic cursor = array;
atomic_flag flag = ATOMIC_FLAG_INIT;

int main(void) {
  CHECK(counter++ == 5 && (counter *= 3) == 18 && atomic_fetch_sub(&counter, 8) == 18 && counter == 10);
  CHECK((small += 10) == 4 && (real *= 2) == 3 && ++cursor == array + 1);
  int expected = 9;
  CHECK(!atomic_compare_exchange_strong(&counter, &expected, 1) && expected == 10);
  CHECK(atomic_compare_exchange_strong(&counter, &expected, 1) && atomic_load(&counter) == 1);
  point = (struct point){1, 2};
  struct point old = atomic_exchange(&point, ((struct point){3, 4})), now = point;
  CHECK(old.y == 2 && now.x == 3);
  CHECK(!atomic_flag_test_and_set(&flag) && atomic_flag_test_and_set(&flag));
  atomic_thread_fence(memory_order_seq_cst);
  array[0] = 6;
  CHECK(__atomic_nand_fetch(array, 3, __ATOMIC_RELAXED) == ~2 && __sync_val_compare_and_swap(array, ~2, 0) == ~2);
  return array[0];
}
