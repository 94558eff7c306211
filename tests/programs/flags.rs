//! The flags and variables that the manual describes, each with its effect on what the programs write.

use crate::workspace::{Workspace, assert_contains};

const ANSWER: (&str, &str) = ("a.c", "int answer(void) { return 42; }\n");
const MISSPELLED: (&str, &str) = ("bad.c", "int f(int count) { return cuont; }\n");
const TAIL_CALLS: (&str, &str) =
    ("two.c", "void g(void), h(void);\nvoid one(void) { g(); }\nvoid two(void) { h(); }\n");

#[test]
fn help_lists_one_part() {
    let workspace = Workspace::with(&[]);
    for (part, inside, outside) in [("c", "-std=STANDARD", "-o FILE"), ("common", "-o FILE", "-std=STANDARD")] {
        let help = workspace.shell(&format!("rgcc --help={part}")).succeeds();
        assert!(help.contains(inside) && !help.contains(outside), "{help}");
    }
}

#[test]
fn what_rgcc_cannot_read_is_refused() {
    let workspace = Workspace::with(&[ANSWER]);
    workspace.shell(r#"rgcc -S "$(printf '\377.c')""#).fails_with("is not valid UTF-8");
    workspace.shell("rgcc --specs=nano.specs a.c").fails_with("invalid argument 'nano.specs'");
    workspace.shell("rgcc -E -traditional-cpp a.c").fails_with("is not supported");
}

#[test]
fn the_top_level_is_always_reordered() {
    let workspace = Workspace::with(&[("a.c", "static int idle = 1;\nvoid f(void) {}\nasm(\"# top\");\n")]);
    let assembly = workspace.shell("rgcc -fno-toplevel-reorder -S a.c -o -").succeeds();
    assert!(!assembly.contains("idle"), "{assembly}");
    assert_eq!(
        workspace.shell("rgcc -fno-toplevel-reorder -S a.c -o - | grep -o -e '# top' -e '^f:'").succeeds(),
        "# top\nf:\n"
    );
}

#[test]
fn a_language_overrides_the_suffix() {
    let workspace = Workspace::with(&[("a.h", ANSWER.1), ("c.txt", "int NAME;\n"), ("s.txt", "NAME: ret\n")]);
    assert_contains(&workspace.shell("rgcc -S a.h -o -").succeeds(), "answer:");
    workspace.shell("rgcc -c -x c-header c.txt").fails_with("precompiled headers are not supported");
    for (input, symbol) in [
        ("c c.txt", " expanded\n"),
        ("cpp-output c.txt", " NAME\n"),
        ("assembler-with-cpp s.txt", " expanded\n"),
        ("assembler s.txt", " NAME\n"),
    ] {
        let command = format!("rgcc -c -DNAME=expanded -x {input} -o a.o && riscv64-linux-gnu-nm a.o");
        assert_contains(&workspace.shell(&command).succeeds(), symbol);
    }
}

#[test]
fn a_pipeline_is_a_dependency() {
    let workspace = Workspace::with(&[ANSWER, ("my.def", include_str!("../../passes.def"))]);
    assert_eq!(workspace.shell("rgcc -MM --passes=my.def a.c").succeeds(), "a.o: a.c my.def\n");
    assert_contains(&workspace.shell("rgcc -E --passes=my.def a.c").succeeds(), "\"my.def\" 1\n# 1 \"<digest ");
}

#[test]
fn further_files_go_beside_the_output() {
    let workspace = Workspace::with(&[ANSWER]);
    let flags = "-save-temps -fstack-usage -fdump-tree-original -fdiagnostics-format=json-file";
    let listing = workspace.shell(&format!("mkdir out && rgcc -c {flags} a.c -o out/b.o && ls out")).succeeds();
    assert_eq!(listing, "b.c.000t.original\nb.c.gcc.json\nb.i\nb.o\nb.s\nb.su\n");
    assert_eq!(workspace.files(), ["a.c", "out"]);
}

#[test]
fn the_toolchain_is_shown() {
    let workspace = Workspace::with(&[("a.c", "int main(void) { return 0; }\n")]);
    assert_contains(&workspace.shell("rgcc -v -c a.c 2>&1").succeeds(), "riscv64-linux-gnu-as -march=");
    assert_eq!(workspace.shell("rgcc -print-multi-directory").succeeds(), ".\n");
    let shown = workspace.shell("rgcc -march=rv64imafd a.o 2>&1").succeeds();
    assert_contains(&shown, "warning: the installed libraries use instructions beyond");
}

#[test]
fn the_newest_libgcc_is_taken() {
    let workspace = Workspace::with(&[]);
    workspace.write_script("kit/bin/riscv64-unknown-elf-ld", "");
    for version in ["9.5.0", "14.2.0", "13.1.0"] {
        workspace.write(&format!("kit/lib/gcc/riscv64-unknown-elf/{version}/libgcc.a"), "");
    }
    let command = "PATH=kit/bin:$PATH rgcc --target=riscv64-unknown-elf -print-libgcc-file-name";
    assert_contains(&workspace.shell(command).succeeds(), "/14.2.0/");
}

#[test]
fn macros_tell_the_compiler_and_the_time() {
    let workspace = Workspace::with(&[("a.c", "__DATE__ __TIME__ __TIMESTAMP__\n")]);
    assert_contains(&workspace.shell("rgcc -dM -E -x c /dev/null").succeeds(), "#define __rgcc__ 1\n");
    let command = "export TZ=UTC; touch -d '2001-02-03 04:05:06' a.c && SOURCE_DATE_EPOCH=86461 rgcc -E -P a.c";
    assert_contains(&workspace.shell(command).succeeds(), r#""Jan  2 1970" "00:01:01" "Sat Feb  3 04:05:06 2001""#);
}

#[test]
fn only_preprocessed_text_keeps_an_ident() {
    let workspace = Workspace::with(&[("a.c", "#ident \"hallmark\"\n")]);
    assert_contains(&workspace.shell("rgcc -c a.c && rgcc -E a.c").succeeds(), "#ident \"hallmark\"");
    assert!(!workspace.read("a.o").contains("hallmark"));
}

#[test]
fn system_headers_get_no_warnings() {
    let header = "void f(void) { int idle; }\n";
    let workspace = Workspace::with(&[("a.c", "#include \"h.h\"\n"), ("plain/h.h", header)]);
    workspace.write("marked/h.h", format!("#pragma GCC system_header\n{header}"));
    for flags in ["-iquote plain", "-I plain"] {
        workspace.shell(&format!("rgcc -S -Wall -Werror {flags} a.c")).fails_with("unused variable");
    }
    for flags in ["-isystem plain", "-idirafter plain", "-I marked"] {
        workspace.shell(&format!("rgcc -S -Wall {flags} a.c")).succeeds();
    }
}

#[test]
fn system_folders_come_between_the_users_and_rgccs_own() {
    let user = "#if __has_include_next(<stddef.h>) && !__has_include_next(<only.h>)
user
#endif
#include_next <stddef.h>
";
    let workspace = Workspace::with(&[
        ("a.c", "#include <stddef.h>\n"),
        ("user/stddef.h", user),
        ("user/only.h", ""),
        ("system/stddef.h", "system\n"),
    ]);
    assert_eq!(workspace.shell("rgcc -E -P -isystem system -I user a.c | xargs").succeeds(), "user system\n");
    workspace.shell("rgcc -S -Dsize_t=1 a.c").fails_with("<rgcc>/stddef.h:");
    workspace.shell("rgcc -S -nostdinc a.c").fails_with("stddef.h: No such file");
}

#[test]
fn source_lines_and_colour_can_be_left_out() {
    let workspace = Workspace::with(&[MISSPELLED]);
    let plain = "bad.c: In function 'f':\nbad.c:1:27: error: 'cuont' undeclared; did you mean 'count'?\n";
    for flags in ["-fno-diagnostics-show-caret", "-fdiagnostics-color=always -fdiagnostics-plain-output"] {
        assert_eq!(workspace.shell(&format!("rgcc -S {flags} bad.c")).stderr, plain);
    }
    for (flag, is_coloured) in [("", true), ("-fdiagnostics-color=never", false)] {
        let on_terminal =
            format!("env -u NO_COLOR -u GCC_COLORS TERM=xterm script -qc 'rgcc -S {flag} bad.c' /dev/null");
        let shown = workspace.shell(&on_terminal).stdout;
        assert_contains(&shown, "undeclared");
        assert_eq!(shown.contains("\x1b["), is_coloured, "{shown}");
    }
}

#[test]
fn long_lines_and_long_traces_are_cut() {
    let workspace = Workspace::with(&[]);
    let shown = workspace.shell(r"printf '\tint a = x;%1000s\n' '' >long.c && rgcc -S long.c").stderr;
    assert_eq!(shown, "long.c:1:10: error: 'x' undeclared\n");
    let chain =
        r##"for n in $(seq 15); do echo "#define M$n M$((n - 1))"; done >deep.c && echo 'int a = M15;' >>deep.c"##;
    assert_eq!(
        workspace.shell(&format!("{chain}; rgcc -S deep.c 2>&1 | grep -c 'in expansion of'")).succeeds(),
        "10\n"
    );
}

#[test]
fn slips_get_fix_its() {
    let source = "#defnie x
struct { int count; } v;
int f(void) { return v.cuont; }
int g(int *p) { return p[1; }
int h(int p) { return (p; }
";
    let shown = Workspace::with(&[("a.c", source)]).shell("rgcc -S -fdiagnostics-parseable-fixits a.c").stderr;
    for hint in ["{1:2-1:8}:\"define\"", "{3:24-3:29}:\"count\"", "{4:27-4:27}:\"]\"", "{5:25-5:25}:\")\""] {
        assert_contains(&shown, hint);
    }
}

#[test]
fn each_format_has_its_place_and_keeps_its_keys_in_english() {
    let workspace = Workspace::with(&[MISSPELLED]);
    let shown = workspace.shell("LC_ALL=nl_NL rgcc -S -fdiagnostics-format=json-stderr bad.c").stderr;
    assert_contains(&shown, r#""kind":"error""#);
    assert_contains(&shown, r#""message":"'cuont' is niet gedeclareerd"#);
    workspace.shell("rgcc -S -fdiagnostics-format=sarif-stderr bad.c").fails_with(r#""version":"2.1.0""#);
    workspace.shell("rgcc -S -fdiagnostics-format=json -fwarpv bad.c").fails_with("rgcc: error: unrecognized");
    workspace.shell("rgcc -S -fdiagnostics-format=json-file none.c").fails_with("rgcc: error: none.c");
    workspace.shell("LC_ALL=POSIX LANGUAGE=nl rgcc").fails_with("rgcc: error: ");
}

#[test]
fn every_level_of_debug_information_is_the_same_dwarf() {
    let workspace = Workspace::with(&[("a.c", "#define UNDESCRIBED 1\nint answer(void) { return 42; }\n")]);
    let assembly = workspace.shell("rgcc -g -S a.c -o -").succeeds();
    assert!(!assembly.contains("UNDESCRIBED"));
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

#[test]
fn a_dump_is_written_for_each_instance_that_runs() {
    let workspace = Workspace::with(&[ANSWER]);
    for (flags, dumps) in [
        ("-O2 -fdump-tree-dce2", "dce2\n"),
        ("-O2 -fdump-tree-dce -fdisable-tree-dce2", "dce1 dce3 dce5\n"),
        ("-O0 -fdump-tree-dce", "\n"),
    ] {
        let command = format!("rm -f a.c.*; rgcc -S {flags} a.c && ls | sed -n 's/^a.c.[0-9]*t.//p' | xargs");
        assert_eq!(workspace.shell(&command).succeeds(), dumps);
    }
    let listing = workspace.shell("rgcc -S -fdump-ipa-all -fdump-rtl-all a.c && ls").succeeds();
    assert!(
        listing.contains("i.cgraph\n") && listing.contains("r.expand\n") && !listing.contains("t.ssa"),
        "{listing}"
    );
}

#[test]
fn gates_are_overridden_for_the_functions_named() {
    let workspace = Workspace::with(&[TAIL_CALLS]);
    let assembly = workspace.shell("rgcc -O2 -S two.c -o - -fdisable-tree-tailc=one -fdbg-cnt=unknown:0").succeeds();
    assert!(assembly.contains("\tcall\tg") && assembly.contains("\ttail\th"), "{assembly}");
    let dump =
        workspace.shell("rgcc -O2 -S two.c -fno-tree-dce -fenable-tree-dce2=two -fdump-tree-dce2=stdout").succeeds();
    assert!(dump.contains("call @h") && !dump.contains("call @g"), "{dump}");
}

#[test]
fn costs_and_times_are_reported() {
    let workspace = Workspace::with(&[ANSWER]);
    assert_contains(&workspace.shell("rgcc -O2 -S -dp a.c -o -").succeeds(), "\tli\ta0,42\t# [c=4 l=4] *movdi/1 ");
    assert_contains(&workspace.shell("rgcc -O2 -S -ftime-report a.c 2>&1").succeeds(), " rtl-regalloc ");
}

#[test]
fn words_choose_the_decisions_that_are_reported() {
    let source = include_str!("../../testsuite/pipeline/opt-info.c");
    let workspace = Workspace::with(&[("a.c", source), ("report", "earlier\n")]);
    for (words, present, absent) in [
        ("", "optimized: inlining", "missed:"),
        ("-ipa", "inlining", "loop"),
        ("-note", "note:", "optimized:"),
        ("-optall-missed", "missed: loop", "optimized:"),
    ] {
        let shown = workspace.shell(&format!("rgcc -O2 -S -fopt-info{words} a.c")).stderr;
        assert!(shown.contains(present) && !shown.contains(absent), "{shown}");
    }
    workspace.shell("rgcc -O2 -S -fopt-info=report a.c").succeeds();
    assert_contains(&workspace.read("report"), "earlier\na.c:");
}

#[test]
fn an_internal_error_keeps_what_the_earlier_passes_showed() {
    let workspace = Workspace::with(&[("a.c", "int f(int x) { int y = x; return y + y; }\n")]);
    let flags = "--crash-in=tree-fre1 -fdump-tree-ssa=before -fdump-tree-optimized=after --explore=page";
    assert_eq!(workspace.shell(&format!("rgcc -O2 -S {flags} a.c")).status, Some(4));
    assert_eq!(workspace.files(), ["a.c", "before", "page"]);
    assert_contains(&workspace.read("page"), "tree-ssa");
}

#[test]
fn the_page_is_that_of_the_last_input() {
    let workspace = Workspace::with(&[TAIL_CALLS, ("h.h", ANSWER.1), ("a.c", "#include \"h.h\"\n")]);
    let page = workspace.shell("rgcc -S two.c a.c --explore=page && cat page").succeeds();
    assert!(page.contains("return 42;") && !page.contains("void two"));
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

#[test]
fn the_runner_takes_flags_and_keeps_folders() {
    let workspace = Workspace::with(&[("t.c", "// { dg-require-effective-target ilp32 }\nint kept_symbol;\n")]);
    assert_contains(&workspace.shell("rgcc-dg --verbose t.c").succeeds(), "UNSUPPORTED: t.c");
    let results = workspace.shell("rgcc-dg --verbose --jobs 1 --flags=-march=rv32gc --keep kept t.c").succeeds();
    assert_contains(&results, "PASS: t.c");
    assert_contains(&workspace.shell("grep -rh kept_symbol kept").succeeds(), "kept_symbol:");
}

#[test]
fn the_runner_follows_the_scripts_of_a_suite() {
    let workspace = Workspace::with(&[
        ("suite/execute.exp", ""),
        ("suite/t.c", "#warning silenced\nint main(void) { return 0; }\n"),
        ("suite/other/other.exp", ""),
        ("suite/other/u.c", "#error\n"),
    ]);
    assert_contains(
        &workspace.shell("rgcc-dg --verbose --levels=-O0 suite").succeeds(),
        "PASS: suite/t.c -O0 execution test",
    );
}

#[test]
fn rarer_directives_decide_the_result() {
    for (directives, source, result) in [
        ("{ dg-message odd }", "#warning odd", "PASS: t.c (test for messages, line 1)"),
        ("{ dg-excess-errors why }", "#error odd", "XFAIL: t.c (test for excess errors)"),
        ("{ dg-xfail-if why { *-*-* } }", "#error odd", "XFAIL: t.c (test for excess errors)"),
        ("{ dg-xfail-if why { *-*-* } { -O2 } }", "#error odd", "\nFAIL: t.c (test for excess errors)"),
        (
            "{ dg-do run } { dg-xfail-run-if why { *-*-* } }",
            "int main(void) { return 1; }",
            "XFAIL: t.c execution test",
        ),
        ("{ dg-options -DA } { dg-options -DB }", "int a[A];", "\nFAIL: t.c"),
        ("{ dg-add-options riscv_v }", "int a[__riscv_vector];", "\nPASS: t.c"),
        ("{ dg-require-alias {} } { dg-require-weak {} } { dg-require-visibility {} }", "int x;", "\nPASS: t.c"),
        ("{ dg-timeout-factor 2 } { dg-require-stack-size 99999999999 }", "int x;", "\nPASS: t.c"),
        ("{ dg-options -O2 } { dg-do compile { target { no-opts -O2 } } }", "int x;", "UNSUPPORTED: t.c"),
        ("{ dg-final { scan-assembler-bound {\\nx:} > 0 } }", "int x;", "\nPASS: t.c scan-assembler-bound"),
        ("{ dg-final { scan-assembler-bound {\\nx:} > 1 } }", "int x;", "\nFAIL: t.c scan-assembler-bound"),
    ] {
        let workspace = Workspace::with(&[("t.c", &format!("{source} // {directives}\n"))]);
        // The first newline lets a result be told from its twin with an X.
        assert_contains(&workspace.shell("echo; rgcc-dg --verbose t.c").stdout, result);
    }
}
