//! The command line, and the files that it makes.

use crate::workspace::{ANSWER, RGCC, Workspace, assert_contains};

#[test]
fn each_stage_names_its_output_after_the_source() {
    let workspace = Workspace::with(&[("sub/a.c", ANSWER.1), ("b.c", "int b;\n")]);
    assert_contains(&workspace.shell("rgcc -E sub/a.c").succeeds(), "return 42;");
    workspace.shell("rgcc -fsyntax-only b.c && rgcc -S sub/a.c && rgcc -c sub/a.c b.c").succeeds();
    assert_eq!(workspace.files(), ["a.o", "a.s", "b.c", "b.o", "sub"]);
    assert_contains(&workspace.shell("riscv64-linux-gnu-nm a.o").succeeds(), "T answer");
}

#[test]
fn compiling_to_assembly_needs_no_tools() {
    let workspace = Workspace::with(&[ANSWER]);
    assert_contains(&workspace.shell(&format!("PATH=/none {RGCC} -S a.c -o -")).succeeds(), "answer:");
    let advice = "cannot find 'riscv64-linux-gnu-as'; on Debian, install binutils-riscv64-linux-gnu";
    for flags in ["-c", "-c -march=rv32gc", ""] {
        workspace.shell(&format!("PATH=/none {RGCC} {flags} a.c")).fails_with(advice);
    }
}

#[test]
fn standard_input_needs_a_language() {
    let workspace = Workspace::with(&[ANSWER]);
    assert_contains(&workspace.shell("rgcc -x c -S - -o - <a.c").succeeds(), "answer:");
    workspace.shell("rgcc -S - <a.c").fails_with("'-E' or '-x' is required");
}

#[test]
fn faulty_command_lines_are_explained() {
    let workspace = Workspace::with(&[ANSWER, ("b.c", "int b;\n"), ("c.cpp", "")]);
    for (flags, message) in [
        ("", "no input files"),
        ("-S none.c", "none.c: No such file or directory\n"),
        ("-S a.c -fwarpv", "did you mean '-fwrapv'?"),
        ("-S a.c -stb=c11", "did you mean '-std=c11'?"),
        ("-S a.c -std=c42", "invalid argument 'c42' to '-std='"),
        ("-S a.c -fsanitize=address", "'-fsanitize=address' is not supported"),
        ("-S a.c -o", "missing argument to '-o'"),
        ("-S a.c -o ./a.c", "same as output file"),
        ("-S a.c -o none/a.s", "none/a.s: "),
        ("-c a.c b.c -o x.o", "with multiple files"),
        ("-c c.cpp", "compiles only C"),
    ] {
        workspace.shell(&format!("rgcc {flags}")).fails_with(message);
    }
    assert_eq!(workspace.files(), ["a.c", "b.c", "c.cpp"]);
    assert_eq!(workspace.read("a.c"), ANSWER.1);
}

#[test]
fn tuning_flags_and_unknown_warnings_are_accepted() {
    let flags = "-fno-tree-coalesce-vars --param max-inline-insns-auto=1 -fno-stack-protector -pipe -Wno-such-thing";
    Workspace::with(&[ANSWER]).shell(&format!("rgcc -S a.c {flags}")).succeeds();
}

#[test]
fn a_failure_leaves_no_output_and_harms_no_file() {
    let workspace = Workspace::with(&[("bad.c", "int f(void) { return x; }\n"), ANSWER, ("old.o", "old")]);
    workspace.shell("rgcc -S -MD bad.c").fails_with("bad.c:1:22: error:");
    workspace.write_script("tools/as", "for last; do :; done; echo partial >\"$last\"; exit 3");
    workspace.shell("rgcc -B tools -c a.c -o old.o").fails_with("as failed");
    workspace.shell("rgcc -S a.c -o /dev/full").fails_with("No space left");
    assert_eq!(workspace.files(), ["a.c", "bad.c", "old.o", "tools"]);
    assert_eq!(workspace.read("old.o"), "old");
}

#[test]
fn an_interruption_leaves_no_file() {
    // The mock goes on for a moment, as an assembler in mid-run would; else it could finish before the signal arrives.
    let workspace = Workspace::with(&[ANSWER]);
    workspace.write_script(
        "tools/as",
        "cat >/dev/null; for last; do :; done; echo partial >\"$last\"; kill -TERM $PPID; sleep 1",
    );
    for stage in ["-c", ""] {
        assert_eq!(workspace.shell(&format!("exec rgcc -B tools {stage} a.c")).status, None);
        assert_eq!(workspace.files(), ["a.c", "tools"]);
    }
}

#[test]
fn good_sources_are_compiled_after_a_bad_one() {
    let workspace = Workspace::with(&[("bad.c", "int = ;\n"), ANSWER]);
    workspace.shell("rgcc -S bad.c a.c").fails_with("error");
    assert_eq!(workspace.files(), ["a.c", "a.s", "bad.c"]);
}

#[test]
fn response_files_nest_and_may_be_saved_on_windows() {
    let outer = "\u{feff}-DGREETING='\"a b\"'\r\n@inner\r\n";
    let workspace = Workspace::with(&[("outer", outer), ("inner", "-E -P \"源 码.c\""), ("源 码.c", "GREETING\n")]);
    assert_eq!(workspace.shell("rgcc @outer").succeeds().trim(), "\"a b\"");
    workspace.write("loop", "@loop");
    workspace.shell("rgcc @loop").fails_with("response files");
}

#[test]
fn dependency_rules_quote_names_and_list_overlays() {
    let source = "#include \"my $h.h\"\n#include <stdio.h>\n";
    let workspace = Workspace::with(&[("a.c", source), ("my $h.h", ""), ("x.md", ""), ("out/keep", "")]);
    assert_eq!(workspace.shell("rgcc -MM a.c").succeeds(), "a.o: a.c my\\ $$h.h\n");
    assert_contains(&workspace.shell("rgcc -M -MT t a.c").succeeds(), "stdio.h");
    workspace.shell("rgcc -c -MMD -MP --md=x.md a.c -o out/b.o").succeeds();
    assert_eq!(workspace.read("out/b.d"), "out/b.o: a.c my\\ $$h.h x.md\nmy\\ $$h.h:\nx.md:\n");
    workspace.shell("rgcc -S -Wp,-MMD,kernel.d a.c").succeeds();
    assert_contains(&workspace.read("kernel.d"), "a.o: a.c");
}

#[test]
fn preprocessed_text_changes_with_an_overlay() {
    let workspace = Workspace::with(&[ANSWER, ("x.md", "(include \"y.md\")"), ("y.md", ";; old")]);
    let before = workspace.shell("rgcc -E --md=x.md a.c").succeeds();
    assert_contains(&before, "y.md\" 1\n");
    workspace.write("y.md", ";; new");
    workspace.shell("rgcc -E --md=x.md a.c -o a.i && rgcc -S a.i").succeeds();
    assert_ne!(workspace.read("a.i"), before);
}

#[test]
fn intermediate_files_can_be_kept() {
    let workspace = Workspace::with(&[ANSWER]);
    workspace.shell("rgcc -save-temps -c a.c").succeeds();
    assert_eq!(workspace.files(), ["a.c", "a.i", "a.o", "a.s"]);
    assert_eq!(workspace.shell("rgcc -S a.i -o -").succeeds().matches("answer:").count(), 1);
}

#[test]
fn the_target_follows_the_programs_name() {
    let workspace = Workspace::with(&[]);
    assert_eq!(workspace.shell("rgcc -dumpmachine").succeeds(), "riscv64-linux-gnu\n");
    let command = format!("ln -s {RGCC} riscv64-unknown-elf-rgcc && ./riscv64-unknown-elf-rgcc -dumpmachine");
    assert_eq!(workspace.shell(&command).succeeds(), "riscv64-unknown-elf\n");
}

#[test]
fn questions_are_answered() {
    let answer = |flag| Workspace::with(&[]).shell(&format!("rgcc {flag}")).succeeds();
    assert_contains(&answer("--version"), env!("CARGO_PKG_VERSION"));
    assert_contains(&answer("--help"), "--md=FILE");
    assert_contains(&answer("--help=target"), "-march=");
    assert_contains(&answer("--help=warnings"), "-Wundef");
    assert!(!answer("--help=optimizers").contains("-Wundef"));
    assert_eq!(answer("-dumpversion"), "14\n");
    assert!(std::path::Path::new(answer("-print-libgcc-file-name").trim()).is_absolute());
    assert_eq!(answer("--print-file-name=none.a"), "none.a\n");
}

#[test]
fn the_library_returns_messages_instead_of_printing_them() {
    let compiler = rgcc::Compiler::new().flags(["-O2"]);
    let compiled = compiler.compile("a.c", "#warning careful\nint answer(void) { return 42; }").unwrap();
    assert_contains(&compiled.messages, "careful");
    assert_contains(&String::from_utf8_lossy(&compiled.output), "li\ta0,42");
    assert_contains(&compiler.compile("b.c", "int f(void) { return x; }").unwrap_err().to_string(), "b.c:1:22: error");
}
