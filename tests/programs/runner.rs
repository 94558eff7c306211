//! `rgcc-dg` itself: each directive passes when it should, and above all fails when it should.

use crate::workspace::{Workspace, assert_contains};

const SUM: &str = "long sum(long a, long b) { return a + b; }";
const UNDECLARED: &str = "int f(void) { return x; }";

/// Runs `source` as a test, and compares the labels of its results, and its status, with `expected`.
#[track_caller]
fn check(source: &str, expected: &str) -> String {
    let outcome = Workspace::with(&[("t.c", source)]).shell("rgcc-dg --verbose t.c");
    let labels: Vec<_> = outcome.stdout.lines().filter_map(|line| Some(line.split_once(": t.c")?.0)).collect();
    let labels: Vec<_> = labels.into_iter().filter(|label| !label.starts_with(' ')).collect();
    assert_eq!(labels.join(" "), expected, "{}{}", outcome.stdout, outcome.stderr);
    let all_expected = labels.iter().all(|label| ["PASS", "XFAIL", "UNSUPPORTED"].contains(label));
    assert_eq!(outcome.status, Some((!all_expected).into()));
    outcome.stdout
}

#[test]
fn messages_must_match_in_kind_line_column_and_text() {
    check(&format!("{UNDECLARED} // {{ dg-error \"22:'x' undeclared\" }}"), "PASS PASS");
    check(&format!("// {{ dg-error undeclared \"\" {{ target *-*-* }} .+1 }}\n{UNDECLARED}"), "PASS PASS");
    check(&format!("{UNDECLARED} // {{ dg-line here }}\n// {{ dg-error undeclared \"\" {{}} here }}"), "PASS PASS");
    for directive in ["dg-warning undeclared", "dg-error other", "dg-error 3:undeclared", "dg-error undeclared {} {} 2"]
    {
        check(&format!("{UNDECLARED} // {{ {directive} }}"), "FAIL FAIL");
    }
}

#[test]
fn unexpected_messages_fail() {
    check(UNDECLARED, "FAIL");
    check("#warning odd", "FAIL");
    check("#warning odd\n// { dg-prune-output odd }", "PASS");
    check("#warning odd\n// { dg-bogus odd {} {} 1 }", "FAIL PASS");
    check("int x; // { dg-bogus odd }", "PASS PASS");
}

#[test]
fn a_crash_fails_even_where_an_error_is_expected() {
    let workspace = Workspace::with(&[("t.c", "// { dg-error odd }")]);
    workspace.write_script("cc", "case $* in *-dumpmachine) echo a-b-c;; *) echo 't.c:1:1: error: odd'; exit 4;; esac");
    assert_contains(&workspace.shell("rgcc-dg --rgcc cc t.c").stdout, "FAIL: t.c (test for excess errors)");
}

#[test]
fn what_is_not_understood_never_passes() {
    for directive in
        ["dg-frob", "dg-do fly", "dg-require-effective-target odd", "dg-options \"-O2", "dg-do run { lp64 }"]
    {
        check(&format!("int x; // {{ {directive} }}"), "UNRESOLVED");
    }
    for command in ["scan-odd x", "scan-assembler-not (", "scan-assembler-times x", "scan-tree-dump-not x absent"] {
        check(&format!("int x; // {{ dg-final {{ {command} }} }}"), "PASS UNRESOLVED");
    }
}

#[test]
fn scans_count_matches() {
    let scan =
        |command, result| check(&format!("// {{ dg-options -O2 }}\n{SUM}\n// {{ dg-final {{ {command} }} }}"), result);
    scan(r"scan-assembler {\madd\M}", "PASS PASS");
    scan(r#"scan-assembler "add\t(a\[01\]),\\1""#, "PASS PASS");
    scan(r"scan-assembler {\mad\M}", "PASS FAIL");
    scan(r"scan-assembler-not {\tret}", "PASS FAIL");
    scan(r"scan-assembler-times {\tret} 1", "PASS PASS");
    scan(r"scan-assembler-times {\tret} 2", "PASS FAIL");
    scan("scan-assembler absent { xfail lp64 }", "PASS XFAIL");
    scan("scan-assembler sum { xfail *-*-* }", "PASS XPASS");
    scan("scan-assembler absent { target { ! lp64 } }", "PASS");
}

#[test]
fn dumps_are_scanned() {
    let finals = "{ dg-final { scan-rtl-dump plus expand } } { dg-final { scan-rtl-dump-not plus expand } }";
    check(&format!("// {{ dg-options -fdump-rtl-expand }} {finals}\n{SUM}"), "PASS PASS FAIL");
}

#[test]
fn function_bodies_are_compared_whole() {
    let directives = "// { dg-options -O2 } { dg-final { check-function-bodies ** {} } }";
    let body = |lines, result| check(&format!("{directives}\n/*\n** sum:\n{lines}*/\n{SUM}"), result);
    body("** add\\ta0,a[01],a[01]\n** ret\n", "PASS PASS");
    body("** ...\n** (\n** jr\\tra\n** |\n** ret\n** )\n", "PASS PASS");
    body("** ret\n", "PASS FAIL");
    assert_contains(&body("** sub\\t.*\n** ret\n", "PASS FAIL"), "    -sub\\t.*\n    +add\ta0,");
    check(&format!("{directives}\n{SUM}"), "PASS UNRESOLVED");
}

#[test]
fn selectors_skip_tests() {
    let skips = |directive, result| check(&format!("// {{ dg-options -O2 }} {{ {directive} }}\nint x;"), result);
    skips("dg-do compile { target { rv32 || mips*-*-* } }", "UNSUPPORTED");
    skips("dg-do compile { target { riscv64*-*-linux* && { ! ilp32 } } }", "PASS");
    skips("dg-require-effective-target ilp32", "UNSUPPORTED");
    skips("dg-skip-if why { *-*-* } { -O0 -O2 }", "UNSUPPORTED");
    skips("dg-skip-if why { *-*-* } { * } { -O2 }", "PASS");
}

#[test]
fn programs_run_under_the_emulator() {
    let run = |directives, body, result| {
        check(&format!("// {{ dg-do run }} {directives}\nint puts(const char *);\nint main(void) {{ {body} }}"), result)
    };
    run("{ dg-output ^hello }", "puts(\"hello\");", "PASS PASS PASS PASS");
    run("{ dg-output ^hello }", "puts(\"bye\");", "PASS PASS PASS FAIL");
    run("", "return 3;", "PASS PASS FAIL");
    run("{ dg-shouldfail why }", "return 3;", "PASS PASS PASS");
    run("", "int absent(void); return absent();", "PASS FAIL");
}

#[test]
fn endless_programs_and_missing_emulators_fail() {
    let workspace = Workspace::with(&[("t.c", "// { dg-do run }\nint main(void) { for (;;); }")]);
    assert_contains(&workspace.shell("rgcc-dg --timeout 3 t.c").stdout, "timed out");
    let outcome = workspace.shell("rgcc-dg --emulator no-such-emulator t.c");
    assert_contains(&outcome.stdout, "UNRESOLVED: t.c cannot run no-such-emulator");
    assert_eq!(outcome.status, Some(1));
}

#[test]
fn levels_filters_and_defaults_shape_the_summary() {
    let workspace = Workspace::with(&[
        ("suite/defaults.dg", "{ dg-levels -O0 -O1 }"),
        ("suite/one.c", "#ifdef __OPTIMIZE__\n#error\n#endif\n"),
        ("suite/two.c", UNDECLARED),
        ("suite/support/one-helper.c", UNDECLARED),
    ]);
    assert_eq!(workspace.shell("rgcc-dg suite --filter one --sum x.sum").status, Some(1));
    let lines = "PASS: suite/one.c -O0 (test for excess errors)\nFAIL: suite/one.c -O1 (test for excess errors)\n\n";
    assert_contains(&workspace.read("x.sum"), &format!("unix\n{lines}"));
    assert_contains(&workspace.read("x.sum"), "# of expected passes\t1\n# of unexpected failures\t1\n");
    workspace.shell("rgcc-dg suite --filter one --levels=-O0").succeeds();
    assert_eq!(workspace.shell("rgcc-dg suite --filter three").status, Some(2));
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
