/* Magnitudes, random numbers, sorting and searching. */

int abs(int x) { return x < 0 ? -x : x; }
long labs(long x) { return x < 0 ? -x : x; }
long long llabs(long long x) { return x < 0 ? -x : x; }

static uint64_t random_state = 1;

void srand(unsigned seed) { random_state = seed; }

/* The high bits of Knuth's linear congruential generator for MMIX. */
int rand(void) {
  random_state = random_state * 6364136223846793005ULL + 1442695040888963407ULL;
  return random_state >> 33;
}

static void exchange(char *a, char *b, size_t size) {
  while (size--) {
    char kept = a[size];
    a[size] = b[size];
    b[size] = kept;
  }
}

/* Heapsort, which needs no memory and has no slow case. */
void qsort(void *array, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  char *base = array;
  for (size_t unordered = count / 2; count > 1;) {
    if (unordered)
      unordered--;
    else
      exchange(base, base + --count * size, size);
    for (size_t parent = unordered, child; (child = 2 * parent + 1) < count; parent = child) {
      child += child + 1 < count && compare(base + child * size, base + (child + 1) * size) < 0;
      if (compare(base + parent * size, base + child * size) >= 0) break;
      exchange(base + parent * size, base + child * size, size);
    }
  }
}

void *bsearch(const void *key, const void *array, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  for (size_t low = 0; low < count;) {
    size_t middle = low + (count - low) / 2;
    char *element = (char *)array + middle * size;
    int order = compare(key, element);
    if (order == 0) return element;
    if (order < 0)
      count = middle;
    else
      low = middle + 1;
  }
  return NULL;
}
