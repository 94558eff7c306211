/* A QEMU plugin that counts how often each translated block runs. At exit it prints a line for each:
   "block ADDRESS INSTRUCTIONS RUNS". Debian ships no header for plugins, so this declares what it uses. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct qemu_plugin_tb;
uint64_t qemu_plugin_tb_vaddr(const struct qemu_plugin_tb *);
size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, struct qemu_plugin_tb *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *, void (*)(unsigned, void *), int flags, void *);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t, void *), void *);

int qemu_plugin_version = 4;

static struct block {
  uint64_t address, runs;
  size_t instructions;
  struct block *next;
} *blocks;

static void count(unsigned cpu, void *block) { ((struct block *)block)->runs++; }

static void translate(uint64_t id, struct qemu_plugin_tb *translated) {
  struct block *block = malloc(sizeof *block);
  if (!block) abort();
  *block = (struct block){qemu_plugin_tb_vaddr(translated), 0, qemu_plugin_tb_n_insns(translated), blocks};
  blocks = block;
  qemu_plugin_register_vcpu_tb_exec_cb(translated, count, 0, block);
}

static void report(uint64_t id, void *unused) {
  for (struct block *block = blocks; block; block = block->next)
    printf("block %" PRIx64 " %zu %" PRIu64 "\n", block->address, block->instructions, block->runs);
  fflush(stdout);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, translate);
  qemu_plugin_register_atexit_cb(id, report, NULL);
  return 0;
}
