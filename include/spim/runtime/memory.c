/* The heap. Free blocks are kept in the order of their addresses, so that neighbours can be joined. */

struct block {
  size_t size; /* With this header. */
  struct block *next;
};

static struct block *free_blocks;

static struct block *block_after(struct block *block) { return (struct block *)((char *)block + block->size); }

void *malloc(size_t size) {
  if (size > INT_MAX / 2) return NULL;
  size = (size + 2 * sizeof(struct block) - 1) & -sizeof(struct block);
  for (struct block **link = &free_blocks, *block; (block = *link); link = &block->next) {
    if (block->size < size) continue;
    if (block->size == size) {
      *link = block->next;
    } else {
      block->size -= size;
      block = block_after(block);
      block->size = size;
    }
    return block + 1;
  }
  /* SPIM aligns the end of the data only to a word, and stops the program if it cannot grow. */
  system_call(SBRK, system_call(SBRK, 0, 0, 0) & 4, 0, 0);
  struct block *block = (struct block *)system_call(SBRK, size, 0, 0);
  block->size = size;
  return block + 1;
}

static void join_with_next(struct block *block) {
  if (block_after(block) != block->next) return;
  block->size += block->next->size;
  block->next = block->next->next;
}

void free(void *memory) {
  if (!memory) return;
  struct block *block = (struct block *)memory - 1, *previous = NULL, **link = &free_blocks;
  for (; *link && *link < block; link = &previous->next) previous = *link;
  block->next = *link;
  *link = block;
  join_with_next(block);
  if (previous) join_with_next(previous);
}

void *calloc(size_t count, size_t size) {
  void *memory = __builtin_mul_overflow(count, size, &size) ? NULL : malloc(size);
  return memory ? memset(memory, 0, size) : NULL;
}

void *realloc(void *memory, size_t size) {
  size_t room = memory ? ((struct block *)memory)[-1].size - sizeof(struct block) : 0;
  if (memory && size <= room) return memory;
  void *larger = malloc(size);
  if (larger) {
    memcpy(larger, memory, room);
    free(memory);
  }
  return larger;
}
