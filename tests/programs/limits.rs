//! What lies past a limit is refused, and what lies below it works, both in 1 GiB. `tools/growth.py` measures the cost.

use crate::workspace::{Workspace, assert_contains};

const CAP: &str = "ulimit -v 1048576";

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[track_caller]
fn refuses(source: &str, message: &str) {
    Workspace::with(&[("a.c", source)]).shell(&format!("{CAP}; rgcc -S a.c")).fails_with(message);
}

#[test]
fn deep_nesting_is_refused() {
    for (before, open, inner, close) in [
        ("int a = ", "(", "1", ")"),
        ("int a = ", "{", "1", "}"),
        ("int ", "(", "a", ")"),
        ("void f(void) ", "{", "", "}"),
        ("", "struct {", "int a;", "} a;"),
    ] {
        let source = format!("{before}{}{inner}{};", open.repeat(10_002), close.repeat(10_002));
        refuses(&source, "nested more than 10000 levels");
    }
    refuses(&format!("int f(int a) {{ return a{}; }}", "+a".repeat(20_001)), "more than 20000 operators");
}

#[test]
fn the_preprocessor_has_limits() {
    refuses(&format!("#if {}1{}\n#endif\n", "(".repeat(1002), ")".repeat(1002)), "nested more than 1000 deep");
    refuses(&format!("#define D(x) x\n{}a{}", "D(".repeat(1002), ")".repeat(1002)), "nested more than 1000 deep");
    let parameters = each(65_536, |n| format!("a{n}, \\"));
    refuses(&format!("#define D({parameters}last) 1\n"), "more than 65535 macro parameters");
}

#[test]
fn typedefs_cannot_build_endless_types() {
    let doubling = each(60, |n| format!("typedef void (*t{})(t{n}, t{n});", n + 1));
    refuses(&format!("typedef int t0;\n{doubling}"), "more than 10000 pointers, arrays and functions");
    let nesting = each(10_002, |n| format!("typedef struct {{ t{n} a; }} t{};", n + 1));
    refuses(&format!("typedef int t0;\n{nesting}"), "more than 10000 levels of members");
}

#[test]
fn exponential_macros_are_refused() {
    for (body, depth) in [("x x", 50), ("x", 100_000)] {
        let source = format!("#define D(x) {body}\n{}a{}", "D(".repeat(depth), ")".repeat(depth));
        refuses(&source, "macro expansion makes more than 16777216 tokens");
    }
}

/// Defines `M0` as `body`, and each of `M1` to `M8` as eight of the one before.
fn eightfold_macros(body: &str) -> String {
    format!("#define M0 {body}\n") + &each(8, |n| format!("#define M{}{}", n + 1, format!(" M{n}").repeat(8)))
}

#[test]
fn errors_are_limited() {
    for (body, uses) in [("@", "M8 M8 M8"), ("int int;", "M5"), ("int 1;", "M5")] {
        let workspace = Workspace::with(&[("a.c", &(eightfold_macros(body) + uses))]);
        let messages = workspace.shell(&format!("{CAP}; ! rgcc -w -S a.c 2>&1")).succeeds();
        assert_eq!(messages.matches(" error: ").count(), 10_000);
        assert!(messages.ends_with("compilation terminated after 10000 errors.\n"));
    }
}

#[test]
fn warnings_past_their_limit_are_not_shown_but_can_fail() {
    let source = eightfold_macros("{ int unused; }") + "void f(void) { M5 }\nvoid g(void) { late:; }\n";
    let workspace = Workspace::with(&[("a.c", &source)]);
    let messages = workspace.shell(&format!("{CAP}; rgcc -Wall -S a.c 2>&1")).succeeds();
    assert_eq!(messages.matches(" warning: ").count(), 10_000);
    assert!(messages.ends_with("only the first 10000 warnings are shown.\n"));
    workspace.shell("rgcc -Wall -Werror=unused-label -S a.c").fails_with("label 'late'");
}

#[test]
fn exponential_inclusion_is_refused() {
    let source = "#if __INCLUDE_LEVEL__ < 50\n#include \"a.c\"\n#include \"a.c\"\n#endif\n";
    refuses(source, "included more than 1000000 times");
}

#[test]
fn huge_objects_cost_no_memory() {
    let workspace = Workspace::with(&[("a.c", "char a[1L << 40] = { 1 };")]);
    assert_contains(&workspace.shell(&format!("{CAP}; rgcc -S a.c -o -")).succeeds(), "1099511627776");
    refuses("char a[1UL << 63];", "exceeds maximum object size");
}

#[test]
fn many_threads_fit_in_the_cap() {
    let source = each(8, |n| format!("int f{n}(int a, int b) {{ {} return a; }}", "a = (a ^ b) + b;".repeat(1500)));
    Workspace::with(&[("a.c", &source)]).shell(&format!("{CAP}; rgcc --threads=8 -S a.c")).succeeds();
}

#[test]
fn each_of_many_similar_patterns_is_found() {
    let pattern = |n| {
        format!(
            r#"(define_insn "mix{n}"
                 [(set (match_operand:DI 0 "register_operand" "=r")
                       (xor:DI (plus:DI (match_operand:DI 1 "register_operand" "r") (const_int {n}))
                               (match_operand:DI 2 "register_operand" "r")))]
                 "" "mix{n}\t%0,%1,%2")"#
        )
    };
    let source = each(3, |n| format!("long f{n}(long a, long b) {{ return b ^ (a + {}); }}", 1 + 60 * n));
    let workspace = Workspace::with(&[("a.c", &source), ("mix.md", &each(100, |n| pattern(n + 1)))]);
    let assembly = workspace.shell("rgcc -O2 --md=mix.md -S a.c -o -").succeeds();
    for instruction in ["mix1\t", "mix61\t", "xor\t"] {
        assert_eq!(assembly.matches(instruction).count(), 1, "{assembly}");
    }
}

/// Each has webs of hundreds of segments. The second also uses up the allocator's budget for cuts.
#[test]
fn large_functions_run_right() {
    let cases = each(600, |n| format!("case {n}: a = a * 3 + {n}; if (a & 8) b ^= a; break;"));
    let [loads, tests, sums] = [
        each(500, |n| format!("unsigned v{n} = input[{n}];")),
        each(500, |n| format!("if (is_odd({n})) v{n} += input[0] + 1;")),
        each(500, |n| format!("sum = sum * 3 + v{n};")),
    ];
    let source = format!(
        "volatile unsigned input[600];
         __attribute__((noipa)) int is_odd(int n) {{ return n & 1; }}
         unsigned run(unsigned a, unsigned b) {{ for (int i = 0; i < 600; i++) switch (input[i]) {{ {cases} }} return b; }}
         unsigned hold(unsigned sum) {{ {loads} {tests} {sums} return sum; }}
         int main(void) {{
             unsigned a = 0, b = 0, sum = 0;
             for (int i = 0; i < 600; i++) {{ input[i] = i; a = a * 3 + i; if (a & 8) b ^= a; }}
             for (int i = 0; i < 500; i++) sum = sum * 3 + i + i % 2;
             return run(0, 0) != b || hold(0) != sum;
         }}"
    );
    Workspace::with(&[("a.c", &source)]).shell("rgcc -O2 -fchecking -static a.c && qemu-riscv64 a.out").succeeds();
}

#[test]
fn a_closed_pipe_is_an_error_and_leaves_no_file() {
    let workspace = Workspace::with(&[("a.c", &each(20_000, |n| format!("int a{n};")))]);
    let outcome = workspace.shell("(rgcc -E a.c; echo $? >&2) | true");
    assert_eq!(outcome.stderr, "rgcc: error: <stdout>: Broken pipe\n1\n");
    assert_eq!(workspace.files(), ["a.c"]);
}

/// A limit on the size of files stands in for a full disk.
#[test]
fn a_write_that_fails_halfway_harms_no_file() {
    let source = each(300, |n| format!("int f{n}(int a) {{ return a + {n}; }}"));
    let workspace = Workspace::with(&[("a.c", &source), ("old", "old")]);
    for flags in ["-E -o old", "-S -o old", "-c -o old", "-S -fdump-tree-optimized=old", "-S --explore=old"] {
        workspace.shell(&format!("trap '' XFSZ; ulimit -f 4; rgcc {flags} a.c")).fails_with("File too large");
        assert_eq!(workspace.files(), ["a.c", "old"], "{flags}");
        assert_eq!(workspace.read("old"), "old", "{flags}");
    }
}

#[test]
fn output_does_not_depend_on_the_folder() {
    let source = "#include <stdio.h>\nint main(void) { return puts(__FILE__); }\n";
    let workspace = Workspace::with(&[("one/a.c", source), ("另 一/two/a.c", source)]);
    let build = "rgcc -O2 -MD -c a.c && rgcc a.c -o plain && rgcc -g \"-ffile-prefix-map=$(pwd -P)=.\" a.c -o debug";
    workspace
        .shell(&format!("(cd one && {build}) && (cd '另 一/two' && {build}) && diff -r one '另 一/two'"))
        .succeeds();
}

#[test]
fn embedded_files_and_nested_lists_have_limits() {
    let workspace = Workspace::with(&[("a.c", "#embed \"large\"\n"), ("empty.c", "")]);
    workspace.shell("truncate -s 16777217 large && rgcc -E a.c -o a.i").fails_with("more than 16777216 bytes");
    workspace.write("deep.md", "(".repeat(202));
    workspace.write("deep.rtl", "(".repeat(202));
    for input in ["--md=deep.md empty.c", "deep.rtl"] {
        workspace.shell(&format!("rgcc -S {input}")).fails_with("nested more than 200 deep");
    }
}
