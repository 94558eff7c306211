//! Each kind of input as people save it, and names that must stay text in what rgcc writes.

use crate::workspace::{Workspace, assert_contains};

const SOURCE: &str = "long f(long a, long b) { return (a + 7) ^ b; }\n";
const OVERLAY: &str = r#";; ¤
(define_insn "mix"
  [(set (match_operand:DI 0 "register_operand" "=r")
        (xor:DI (plus:DI (match_operand:DI 1 "register_operand" "r") (const_int 7))
                (match_operand:DI 2 "register_operand" "r")))]
  ""
{ /* ¤ */
  return "mix\t%0,%1,%2";
})
"#;
/// A Chinese character in GBK, then `é` in Latin-1.
const NOT_UTF8: &[u8] = b"\xd6\xd0\xe9";

/// With a byte-order mark, CRLF and no last newline, and bytes that are not UTF-8 for each `¤`.
fn as_saved(text: &str) -> Vec<u8> {
    let text = format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    text.split('¤').map(str::as_bytes).collect::<Vec<_>>().join(NOT_UTF8)
}

#[test]
fn every_kind_of_input_may_be_saved_on_windows() {
    let workspace = Workspace::with(&[("a.c", SOURCE)]);
    workspace.shell("rgcc -O2 -S a.c -fdump-tree-optimized=a.gimple -fdump-rtl-expand=a.rtl").succeeds();
    let dump = |name| format!(";; ¤\n{}", workspace.read(name));
    let literal = "// ¤\n#define TEXT \\\n\"<¤>\"\nchar text[] = TEXT;\n";
    for (suffix, text, flags, expected) in [
        ("c", literal.to_owned(), "FILE", r#""<\326\320\351>""#),
        ("h", literal.to_owned(), "-include FILE a.c", r#""<\326\320\351>""#),
        ("md", OVERLAY.to_owned(), "--md=FILE a.c", "mix\ta0,a0,a1"),
        ("def", format!("/* ¤ */\n{}", include_str!("../../passes.def")), "--passes=FILE a.c", "xor\ta0,a0,a1"),
        ("gimple", dump("a.gimple"), "FILE", "xor\ta0,a0,a1"),
        ("rtl", dump("a.rtl"), "FILE", "xor\ta0,a0,a1"),
        ("rsp", "a.c\n-Df=renamed\n".to_owned(), "@FILE", "renamed:"),
    ] {
        let name = format!("源 码/文 件.{suffix}");
        let command = format!("rgcc -O2 -S -o - {}", flags.replace("FILE", &format!("'{name}'")));
        workspace.write(&name, as_saved(&text));
        assert_contains(&workspace.shell(&command).succeeds(), expected);
        for mark in ["\u{feff}", ""] {
            workspace.write(
                &name,
                Vec::from_iter(mark.encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes)),
            );
            workspace.shell(&command).fails_with("UTF-16");
        }
    }
}

#[test]
fn a_string_of_the_ir_is_never_misread() {
    let workspace = Workspace::with(&[]);
    let write = |bytes| {
        let start = b"variable @text defined align 1 size 3 = {0: \"".as_slice();
        workspace.write("a.gimple", [start, bytes, b"\"};"].concat());
    };
    write(br"\xd6\xd0\xe9".as_slice());
    assert_contains(&workspace.shell("rgcc -S a.gimple -o -").succeeds(), r"\326\320\351");
    write(NOT_UTF8);
    workspace.shell("rgcc -S a.gimple").fails_with("a.gimple:1:");
}

#[test]
fn a_dg_test_may_be_saved_on_windows() {
    let test = r#"// { dg-options "-O2" } ¤
        // { dg-final { check-function-bodies "**" "" } }
/*
** f:
**	li	a0,1
**	ret
*/
        int f(void) { return 1; }
        #warning careful // { dg-warning "careful" }"#;
    let workspace = Workspace::with(&[]);
    workspace.write("源 码/a.c", as_saved(test));
    let results = workspace.shell("rgcc-dg --verbose '源 码'").succeeds();
    assert_contains(&results, "PASS: 源 码/a.c check-function-bodies f");
}

#[test]
fn odd_names_stay_text() {
    let name = "a\"b\\c $d:中<!--.c";
    let workspace = Workspace::with(&[(name, "const char *f(void) { int unused; return \"</script>\\\"\"; }\n")]);
    let flags = "-g -Wall -MD -fdiagnostics-format=json -fdump-tree-optimized-graph --explore=a.html";
    let outcome = workspace.shell(&format!("rgcc {flags} -c '{name}' -o a.o"));
    let messages: serde_json::Value = serde_json::from_str(&outcome.stderr).unwrap();
    assert_eq!(messages[0]["locations"][0]["caret"]["file"], name);
    assert_contains(&workspace.shell("riscv64-linux-gnu-strings -a -eS a.o").succeeds(), name);
    assert_contains(&workspace.read("a.d"), r#"a.o: a"b\c\ $$d\:中<!--.c"#);
    workspace.shell("dot -Tsvg ./*.dot").succeeds();
    let page = workspace.read("a.html");
    assert!(!page.contains("中<!--"));
    assert_eq!(page.matches("</script>").count(), page.matches("<script").count());
}

#[test]
fn assembly_may_be_saved_on_windows() {
    let workspace = Workspace::with(&[]);
    workspace.write("文 件.s", as_saved("first: # ¤\n\tret\n"));
    workspace.shell("rgcc -g -c '文 件.s' -o a.o").succeeds();
    let listing = workspace.shell("riscv64-linux-gnu-objdump -dl a.o").succeeds();
    assert_contains(&listing, "<first>:");
    assert_contains(&listing, "文 件.s:2");
    workspace.write("bad.s", as_saved("\tret\n\tnonsense\n"));
    workspace.shell("rgcc -c bad.s").fails_with("bad.s:2:");
}

#[test]
fn make_reads_odd_names_back() {
    for mark in [";", "|", "*", ":", "=", "%", "#", " ", "$"] {
        let (source, header) = (format!("a{mark}b.c"), format!("c{mark}d.h"));
        let makefile = "include rule\n.SUFFIXES:\n%.o:\n\t@echo stale\n";
        let workspace = Workspace::with(&[(&source, &format!("#include \"{header}\"\n")), (&header, "")]);
        workspace.write("Makefile", makefile);
        let files = format!("'{source}' '{header}'");
        workspace
            .shell(&format!("rgcc -c -MMD -MP -MF rule '{source}' -o a.o && touch -d 2000-01-01 {files}"))
            .succeeds();
        let is_stale = |change: &str| workspace.shell(&format!("{change} && make -s a.o")).succeeds().contains("stale");
        assert!(!is_stale("touch -d 2001-01-01 a.o && touch c-d.h"), "{mark}");
        assert!(is_stale(&format!("touch '{header}'")), "{mark}");
        assert!(is_stale(&format!("rm '{header}'")), "{mark}");
    }
}
