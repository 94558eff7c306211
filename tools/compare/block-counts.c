/* A QEMU plugin that counts how often each translated block runs. At exit it prints a line for each:
   "block ADDRESS INSTRUCTIONS RUNS". Debian ships no header for plugins, so this declares what it uses.

   The harness reads instret whenever measuring starts or stops, so each such read turns counting on or off. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct qemu_plugin_tb;
struct qemu_plugin_insn *qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *, size_t index);
size_t qemu_plugin_insn_data(const struct qemu_plugin_insn *, void *bytes, size_t size);
void qemu_plugin_register_vcpu_insn_exec_cb(struct qemu_plugin_insn *, void (*)(unsigned, void *), int flags, void *);
uint64_t qemu_plugin_tb_vaddr(const struct qemu_plugin_tb *);
size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, struct qemu_plugin_tb *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *, void (*)(unsigned, void *), int flags, void *);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t, void *), void *);

int qemu_plugin_version = 4;

static const uint32_t read_instret = 0xc0202073, destination_bits = 0xf80;
static int counting;

static struct block {
  uint64_t address, runs;
  size_t instructions;
  struct block *next;
} *blocks;

static void count(unsigned cpu, void *block) { ((struct block *)block)->runs += counting; }
static void toggle(unsigned cpu, void *unused) { counting = !counting; }

static void translate(uint64_t id, struct qemu_plugin_tb *translated) {
  struct block *block = malloc(sizeof *block);
  if (!block) abort();
  *block = (struct block){qemu_plugin_tb_vaddr(translated), 0, qemu_plugin_tb_n_insns(translated), blocks};
  blocks = block;
  qemu_plugin_register_vcpu_tb_exec_cb(translated, count, 0, block);
  for (size_t index = 0; index < block->instructions; index++) {
    struct qemu_plugin_insn *instruction = qemu_plugin_tb_get_insn(translated, index);
    uint32_t bits = 0;
    qemu_plugin_insn_data(instruction, &bits, sizeof bits);
    if ((bits & ~destination_bits) == read_instret) qemu_plugin_register_vcpu_insn_exec_cb(instruction, toggle, 0, NULL);
  }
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
