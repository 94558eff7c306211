//! `-g`, as GDB sees it through QEMU's stub.

use crate::workspace::{Workspace, assert_contains};

const PROGRAM: &str = r#"enum colour { RED, GREEN = -2 };
typedef struct node { int key; unsigned low : 3, high : 9; double weight; struct node *next; } node;
struct large { long parts[4]; union { char letter; int code; }; };
const char *greeting = "hello";
volatile int sink;

__attribute__((noinline)) void stop(int value) { sink = value; }

static inline __attribute__((always_inline)) void report(int doubled) {
  stop(doubled);
  sink++;
}

__attribute__((noinline)) int visit(node *at, struct large big, enum colour colour) {
  static short calls = 40;
  int total = at->key;
  calls += 2;
  for (int i = 2; i < 3; i++) {
    long total = 7;
    char sized[i];
    sized[1] = 'x';
    report(total * 2);
  }
  return total + calls + big.parts[colour + 2];
}

int main(void) {
  node last = {2, 5, 300, 0.5, 0}, first = {1, 0, 0, 1.5, &last};
  struct large big = {{1, 2, 3, 4}, {'q'}};
  return visit(&first, big, GREEN) != 44;
}
"#;

/// What GDB prints for `commands`, with the program stopped at its start.
fn debug(flags: &str, commands: &str) -> String {
    let workspace = Workspace::with(&[("p.c", PROGRAM), ("commands", &format!("target remote stub\n{commands}\n"))]);
    workspace.shell(&format!("rgcc -g -static {flags} p.c -o p")).succeeds();
    let stub = "timeout 60 qemu-riscv64 -g stub p & while [ ! -S stub ] && kill -0 $!; do sleep 0.1; done";
    let outcome = workspace.shell(&format!("{stub}; gdb-multiarch -nx -batch -x commands p 2>&1; wait"));
    assert!(!outcome.stdout.contains("Dwarf Error"), "{}", outcome.stdout);
    outcome.stdout
}

#[test]
fn variables_have_their_values_without_optimization() {
    let prints = ["total", "i", "sized[1]", "calls", "*at->next", "big", "colour", "greeting"];
    let shown = debug("-O0", &format!("break p.c:22\ncontinue\nprint {}\nptype node", prints.join("\nprint ")));
    let values = [
        "$1 = 7\n$2 = 2\n$3 = 120 'x'\n$4 = 42\n",
        "$5 = {key = 2, low = 5, high = 300, weight = 0.5, next = 0x0}\n",
        "$6 = {parts = {1, 2, 3, 4}, {letter = 113 'q', code = 113}}\n$7 = GREEN\n",
        "\"hello\"\n",
        "unsigned int high : 9;",
    ];
    values.iter().for_each(|value| assert_contains(&shown, value));
}

#[test]
fn a_breakpoint_on_a_function_follows_its_prologue() {
    let shown =
        debug("-O0", "break visit\ncontinue\nprint at->key\nnext\nprint total\nbreak stop\ncontinue\nbacktrace");
    assert_contains(&shown, "colour=GREEN) at p.c:16\n");
    assert_contains(&shown, "$1 = 1\n17\t  calls += 2;\n$2 = 1\n");
    assert_contains(&shown, "#0  stop (value=14) at p.c:7\n");
    assert_contains(&shown, "report (doubled=14) at p.c:10\n");
}

#[test]
fn optimized_code_shows_inlined_frames_and_no_stale_values() {
    let shown = debug("-O2", "break stop\ncontinue\nbacktrace\nframe 2\nprint total\nprint calls");
    let frames = shown.lines().filter(|line| line.starts_with('#')).take(4);
    let expected = [("stop (", "p.c:7"), ("report (", "p.c:10"), ("visit (", "p.c:22"), ("main (", "p.c:30")];
    assert_eq!(frames.clone().count(), expected.len(), "{shown}");
    for (frame, (function, place)) in frames.zip(expected) {
        assert!(frame.contains(function) && frame.ends_with(place), "{shown}");
    }
    assert_contains(&shown, "$1 = <optimized out>\n$2 = 42\n");
}

#[test]
fn debug_information_does_not_change_the_code() {
    let workspace = Workspace::with(&[("p.c", PROGRAM)]);
    for level in ["-O0", "-O2", "-Os"] {
        let code = |flag| {
            let link = format!("rgcc {level} {flag} -nostdlib -static -Wl,-e,main,--build-id=none p.c -o p");
            workspace.shell(&format!("{link} && riscv64-linux-gnu-objdump -s -j .text -j .data p")).succeeds()
        };
        assert_eq!(code("-g"), code(""));
    }
}

#[test]
fn paths_can_be_mapped() {
    let workspace = Workspace::with(&[("p.c", PROGRAM)]);
    let shown = workspace.shell("rgcc -g -ffile-prefix-map=\"$(pwd -P)\"=/build -S \"$(pwd -P)/p.c\" -o -").succeeds();
    assert_contains(&shown, "\t.file\t0 \"/build\" \"/build/p.c\"\n");
    assert!(!shown.contains(workspace.path("").to_str().unwrap().trim_end_matches('/')));
}

#[test]
fn every_level_of_debug_information_is_the_same_dwarf() {
    let workspace = Workspace::with(&[("a.c", "#define UNDESCRIBED 1\nint answer(void) { return 42; }\n")]);
    let assembly = workspace.shell("rgcc -g -S a.c -o -").succeeds();
    assert!(!assembly.contains("UNDESCRIBED") && !assembly.contains("passes.def"));
    for flag in ["-g1", "-g3"] {
        assert_eq!(workspace.shell(&format!("rgcc {flag} -S a.c -o -")).succeeds(), assembly);
    }
    let header = workspace.shell("rgcc -g -c a.c && riscv64-linux-gnu-readelf -wi a.o | tr -s ' '").succeeds();
    assert_contains(&header, "Version: 5\n");
    let mapped = workspace.shell("rgcc -g -fdebug-prefix-map=\"$(pwd -P)\"=/build -S a.c -o -").succeeds();
    assert_contains(&mapped, "\t.file\t0 \"/build\" \"a.c\"\n");
}

#[test]
fn some_variables_have_no_place() {
    let source = "void stop(void *p) {}
int main(void) {
  int count = 3, idle, shared = 5, array[count];
  _Alignas(64) int aligned = 6;
  int nested(void) { return shared; }
  for (int i = 0; i < count; i++) array[i] = i + 1;
  stop(&aligned);
  return nested();
}
";
    let commands =
        "target remote stub\nbreak p.c:7\ncontinue\nprint *array@count\nprint idle\nprint shared\nprint aligned\n";
    let workspace = Workspace::with(&[("p.c", source), ("commands", commands)]);
    workspace.shell("rgcc -g -static p.c -o p").succeeds();
    let stub = "timeout 60 qemu-riscv64 -g stub p & while [ ! -S stub ] && kill -0 $!; do sleep 0.1; done";
    let shown = workspace.shell(&format!("{stub}; gdb-multiarch -nx -batch -x commands p 2>&1; wait")).stdout;
    assert_contains(&shown, "$1 = {1, 2, 3}\n$2 = <optimized out>\n$3 = <optimized out>\n$4 = <optimized out>\n");
}
