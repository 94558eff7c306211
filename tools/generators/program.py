"""The frame of a program: small functions, each called with every pair from a table of inputs."""

from collections.abc import Sequence

HEAD = """\
#include <stdint-gcc.h>
typedef uint8_t u8; typedef uint16_t u16; typedef uint32_t u32; typedef uint64_t u64;
typedef int8_t s8; typedef int16_t s16; typedef int32_t s32; typedef int64_t s64;
extern uint32_t crc32_context;
void add_to_checksum(uint64_t value);
void print_checksum(uint32_t checksum);
#define APART static __attribute__((noipa))
"""


def program(prelude: str, functions: Sequence[tuple[str, Sequence[int]]]) -> str:
    """Each function is the body of a `u64 (u64 a, u64 b)`, with its inputs. Each adds a line to the output."""
    lines = [HEAD, prelude]
    for number, (body, inputs) in enumerate(functions):
        lines.append(f"APART u64 f{number}(u64 a, u64 b) {{ {body} }}")
        lines.append(f"static const u64 inputs{number}[] = {{{', '.join(f'{it % 2**64:#x}u' for it in inputs)}}};")
    lines.append("""\
APART void check(u64 (*function)(u64, u64), const u64 *inputs, int count) {
  crc32_context = 0;
  for (int i = 0; i < count; i++)
    for (int j = 0; j < count; j++) add_to_checksum(function(inputs[i], inputs[j]));
  print_checksum(crc32_context);
}
int main(void) {""")
    lines += [f"  check(f{number}, inputs{number}, {len(inputs)});" for number, (_, inputs) in enumerate(functions)]
    return "\n".join([*lines, "}\n"])
