//! The flags and variables that the manual describes, each with its effect on what the programs write.

use crate::workspace::{ANSWER, Workspace, assert_contains};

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
