//! The formats of messages, their translations, and the help that comes from the flag tables.

use std::path::Path;

use serde_json::{Value, json};

use crate::workspace::{Workspace, assert_contains};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// The tab and the wide characters make bytes, characters and cells all differ.
const UNDECLARED: (&str, &str) = ("bad.c", "int f(int count) { return cuont; }\n");
const MISSPELLED: (&str, &str) = ("a b.c", "int f(int count) {\n\t/* 数目 */ return cuont;\n}\n");

fn in_locale(workspace: &Workspace, settings: &str, command: &str) -> String {
    let outcome = workspace.shell(&format!("env -u LC_ALL -u LC_MESSAGES -u LANG {settings} {command}"));
    outcome.stderr + &outcome.stdout
}

#[test]
fn text_has_context_ranges_and_fix_its() {
    let header = "#define HALF(x) ((x) / 0)\nint g(int i, unsigned u) { return HALF(i) + (i + 1 < u); }\n";
    let workspace = Workspace::with(&[("h.h", header), ("a.c", "#include \"h.h\"\nint f(void) { puts(\"\") }\n")]);
    let shown = workspace.shell("rgcc -S -Wextra -fdiagnostics-parseable-fixits a.c").stderr;
    assert_contains(&shown, "In file included from a.c:1:\nh.h: In function 'g':\nh.h:1:22: warning: division by zero");
    assert_contains(&shown, "h.h:2:35: note: in expansion of macro 'HALF'");
    assert_contains(&shown, " ~~~~~~^~~\n");
    assert_contains(&shown, "  +++ |+#include <stdio.h>\n");
    assert_contains(&shown, "fix-it:\"a.c\":{2:23-2:23}:\";\"\n");
    assert_contains(&workspace.shell("rgcc -S -fdiagnostics-color=always a.c").stderr, "\x1b[01;31m\x1b[Kerror: ");
    assert_eq!(workspace.shell("rgcc -S -fmax-errors=1 a.c").stderr.matches("error: ").count(), 1);
    let fatal = workspace.shell("rgcc -S -Wfatal-errors -fmax-errors=9 a.c").stderr;
    assert_eq!(fatal.matches("error: ").count(), 1);
    assert_contains(&fatal, "terminated due to -Wfatal-errors.");
    workspace.shell("echo '#include <stdarf.h>' | rgcc -E -").fails_with("did you mean 'stdarg.h'?");
}

#[test]
fn json_is_one_array_for_the_whole_command() {
    let workspace = Workspace::with(&[MISSPELLED, ("clean.c", "int x;\n"), ("bad.md", "(define_isns)\n")]);
    let json =
        |flags| workspace.shell(&format!("rgcc -S -fdiagnostics-format=json {flags}")).stderr.parse::<Value>().unwrap();
    assert_eq!(json("clean.c"), json!([]));
    assert_eq!(json("clean.c --md=bad.md")[0]["locations"][0]["caret"]["file"], "bad.md");
    let reports = json("'a b.c' missing.c");
    let caret = json!({"file": "a b.c", "line": 2, "column": 27, "display-column": 27, "byte-column": 22});
    assert_eq!(reports[0]["locations"][0]["caret"], caret);
    assert_eq!(reports[0]["fixits"][0]["string"], "count");
    assert_eq!(reports[1]["message"], "missing.c: No such file or directory");
}

#[test]
fn each_source_gets_a_sarif_file() {
    let workspace = Workspace::with(&[MISSPELLED, ("clean.c", "int x;\n")]);
    let outcome = workspace.shell("rgcc -S -fdiagnostics-format=sarif-file 'a b.c' clean.c");
    assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(1), ""));
    let run = |name| workspace.read(name).parse::<Value>().unwrap()["runs"][0].take();
    let place = run("a b.c.sarif")["results"][0]["locations"][0]["physicalLocation"].take();
    assert_eq!(place["artifactLocation"]["uri"], "a%20b.c");
    assert_eq!(place["region"], json!({"startLine": 2, "startColumn": 18, "endColumn": 23}));
    assert_eq!(run("clean.c.sarif")["results"], json!([]));
}

#[test]
fn all_three_programs_speak_chinese() {
    let workspace =
        Workspace::with(&[("a.c", "int x = 1;\n\t/* 数目 */ int y = ;\n"), ("bad.md", "(define_insn \"x\")\n")]);
    let chinese = |command| in_locale(&workspace, "LANG=zh_CN.UTF-8", command);
    let shown = chinese("rgcc -S a.c");
    assert_contains(&shown, "a.c:2:28: 错误: 在 ';' 记号之前应有表达式\n");
    assert_contains(&shown, &format!("\n      | {}^\n", " ".repeat(27)));
    assert_contains(&chinese("rgcc -S a.c -march=rv64gc_zzz"), "未知的扩展 'zzz'");
    assert_contains(&chinese("rgcc -S a.c --md=bad.md"), "bad.md:1:1: 错误: 'define_insn' 缺少方括号中的模板");
    assert_contains(&chinese("rgcc-md --help"), "逐行列出模式");
    assert_contains(&chinese("rgcc-dg --bogus"), "无法识别的命令行选项 '--bogus'");
}

#[test]
fn the_environment_chooses_the_language() {
    let workspace = Workspace::with(&[]);
    for (settings, label) in [
        ("", "error"),
        ("LANG=nl_BE.UTF-8@euro", "fout"),
        ("LANG=nl_NL LC_MESSAGES=zh_CN.UTF-8", "错误"),
        ("LC_MESSAGES=zh_CN LC_ALL=nl_NL", "fout"),
        ("LANG=zh_CN.UTF-8 LANGUAGE=fy:nl", "fout"),
        ("LANG=zh_CN.UTF-8 LANGUAGE=en_GB:nl", "error"),
        ("LC_ALL=C LANGUAGE=nl", "error"),
        ("LANG=zh_TW.UTF-8", "error"),
    ] {
        assert_contains(&in_locale(&workspace, settings, "rgcc"), &format!("rgcc: {label}: "));
    }
}

#[test]
fn a_translator_tries_a_catalog_without_a_build() {
    let catalog = r#"msgid ""
msgstr "Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);\n"

#, fuzzy
msgid "error"
msgstr "unsure"

msgid "a vector of {0} byte cannot be made of '{1}'"
msgid_plural "a vector of {0} bytes cannot be made of '{1}'"
msgstr[0] "{1}: one {0}"
msgstr[1] "{1}: "
"few {0}"
msgstr[2] "{1}: many {0}"
"#;
    let source = [1, 22, 13].map(|bytes| format!("int v{bytes} __attribute__((vector_size({bytes})));\n")).concat();
    let as_saved = format!("\u{feff}{}", catalog.replace('\n', "\r\n"));
    let workspace =
        Workspace::with(&[("a.c", &source), ("pl.po", &as_saved), ("broken.po", "msgid \"a\"\nmsgstr \"\n")]);
    let shown = workspace.shell("RGCC_CATALOG=pl.po rgcc -S a.c").stderr;
    for form in ["one 1", "few 22", "many 13"] {
        assert_contains(&shown, &format!("error: int: {form}\n"));
    }
    workspace.shell("RGCC_CATALOG=broken.po rgcc").fails_with("broken.po:2: ");
}

#[test]
fn the_template_is_current_and_the_catalogs_are_sound() {
    let workspace = Workspace::with(&[]);
    let check = || workspace.shell(&format!("'{ROOT}/tools/messages.py' check --root ."));
    workspace.shell(&format!("cp -r '{ROOT}/src' '{ROOT}/po' .")).succeeds();
    let outcome = check();
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);

    workspace.write("src/new.rs", "msg!(\"something new\")");
    workspace.write("po/nl.po", workspace.read("po/nl.po").replace("ongebruikte variabele '{0}'", "x"));
    let faults = check().stderr;
    assert_contains(&faults, "'something new' is new");
    assert_contains(&faults, "the placeholders differ in the translation of \"unused variable '{0}'\"");
}

#[test]
fn every_warning_has_a_test_that_names_it() {
    let folder = Path::new(ROOT).join("testsuite/c/warnings").read_dir().unwrap();
    let tests: String = folder.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
    let table = std::fs::read_to_string(Path::new(ROOT).join("src/diagnostics/warning.rs")).unwrap();
    let names: Vec<_> = table.lines().filter_map(|row| row.split_once("\" [")?.0.rsplit('"').next()).collect();
    assert!(names.contains(&"shadow"));
    for name in names {
        let spellings = [format!("{{-W{name}}}"), format!("{{-W{name}\\]}}"), format!("-Wno-{name}")];
        assert!(spellings.iter().any(|spelling| tests.contains(spelling)), "-W{name} has no test");
    }
}

#[test]
fn help_manual_and_completions_have_the_same_flags() {
    let workspace = Workspace::with(&[]);
    let [help, manual, bash, zsh, fish] =
        ["help", "print-manual", "print-completions=bash", "print-completions=zsh", "print-completions=fish"]
            .map(|flag| workspace.shell(&format!("rgcc --{flag}")).succeeds());
    let usages = help.lines().filter(|line| line.starts_with("  -")).filter_map(|line| line.split_whitespace().next());
    let stems: Vec<_> = usages
        .map(|usage| {
            &usage[..usage[2..]
                .find(|it: char| it.is_uppercase() || "=[".contains(it))
                .map_or(usage.len(), |end| end + 2)]
        })
        .collect();
    assert!(["-march", "-Wall", "-Wshadow", "-ftree-vrp"].iter().all(|flag| stems.contains(flag)));
    for stem in stems {
        assert_contains(&manual, &stem.replace('-', r"\-"));
        assert_contains(&bash, stem);
        assert_contains(&zsh, stem);
        assert_contains(&fish, stem.trim_start_matches('-'));
    }
    let topic = |name| workspace.shell(&format!("rgcc --help={name}")).succeeds();
    assert!(topic("optimizers").contains("-ftree-vrp") && !topic("warnings").contains("-ftree-vrp"));
    workspace.write("completions", bash + "_rgcc rgcc -Wno-shad; echo \"${COMPREPLY[@]}\"");
    assert_eq!(workspace.shell("bash completions").succeeds(), "-Wno-shadow\n");
}

#[test]
fn preprocessed_text_is_refused_with_another_overlay() {
    let workspace = Workspace::with(&[("a.c", "int x;\n"), ("mine.md", ";; one\n")]);
    workspace.shell("rgcc --md=mine.md -E a.c -o a.i && rgcc --md=mine.md -S a.i").succeeds();
    workspace.write("mine.md", ";; two\n");
    workspace.shell("rgcc --md=mine.md -S a.i").fails_with("another version of 'mine.md'");
}

#[test]
fn source_lines_and_colour_can_be_left_out() {
    let workspace = Workspace::with(&[UNDECLARED]);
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
    let workspace = Workspace::with(&[UNDECLARED]);
    let shown = workspace.shell("LC_ALL=nl_NL rgcc -S -fdiagnostics-format=json-stderr bad.c").stderr;
    assert_contains(&shown, r#""kind":"error""#);
    assert_contains(&shown, r#""message":"'cuont' is niet gedeclareerd"#);
    workspace.shell("rgcc -S -fdiagnostics-format=sarif-stderr bad.c").fails_with(r#""version":"2.1.0""#);
    workspace.shell("rgcc -S -fdiagnostics-format=json -fwarpv bad.c").fails_with("rgcc: error: unrecognized");
    workspace.shell("rgcc -S -fdiagnostics-format=json-file none.c").fails_with("rgcc: error: none.c");
    workspace.shell("LC_ALL=POSIX LANGUAGE=nl rgcc").fails_with("rgcc: error: ");
}
