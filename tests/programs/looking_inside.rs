//! Dumps, graphs, other pipelines, the page of `--explore`, and internal errors.

use crate::workspace::{ANSWER, Workspace, assert_contains};

const TAIL_CALLS: (&str, &str) =
    ("two.c", "void g(void), h(void);\nvoid one(void) { g(); }\nvoid two(void) { h(); }\n");
const SUM: (&str, &str) = (
    "sum.c",
    "static long weight(long x) { return x << 2; }
long sum(const long *values, int count) {
  long total = 0; /* </script><b>&amp; */
  for (int i = 0; i < count; i++)
    total += weight(values[i]);
  return total;
}
",
);

const CHROMIUM: &str = "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --user-data-dir=profile $([ $(id -u) = 0 ] && echo --no-sandbox)";

#[test]
fn the_page_follows_a_line_through_the_passes() {
    let workspace = Workspace::with(&[SUM]);
    let compile = "rgcc -O2 -march=rv64gc_xtheadba -S sum.c";
    workspace.shell(&format!("{compile} -o plain.s && {compile} --explore=page.html && cmp sum.s plain.s")).succeeds();
    workspace.write("page.html", workspace.read("page.html") + "<script>" + include_str!("explore.js") + "</script>");
    let seen = workspace.shell(&format!("{CHROMIUM} --dump-dom page.html")).stdout;
    for fact in [
        "bold: 0\ntext: true\nunlit: 0\nassembly: ld,th.addsl\n",
        "columns: Source,tree-gimple,tree-ssa,",
        ",rtl-expand,",
        "pattern: *movdi, alternative 1\ndefinition: (define_insn \"*movdi\"\nsource: for",
    ] {
        assert_contains(&seen, fact);
    }
    assert!(!seen.contains("tree-optimized"), "a pass that changes nothing has a column:\n{seen}");
}

#[test]
fn graphviz_reads_the_graphs() {
    let workspace = Workspace::with(&[SUM, ("odd.c", r#"int odd(void) { asm("\"<&\\"); return 0; }"#)]);
    workspace.shell("rgcc -S sum.c odd.c -fdump-ipa-cgraph-graph -fdump-rtl-expand-graph").succeeds();
    assert_contains(&workspace.shell("dot -Tsvg sum.c.*.calls.dot").succeeds(), ">weight<");
    assert_contains(&workspace.shell("dot -Tsvg sum.c.*.expand.dot").succeeds(), "(set (reg:DI");
    assert_contains(&workspace.shell("dot -Tsvg odd.c.*.cgraph.dot odd.c.*.expand.dot").succeeds(), "&lt;&amp;");
}

#[test]
fn each_form_of_a_function_can_be_dumped() {
    let workspace = Workspace::with(&[SUM]);
    let dump = |flag: &str| workspace.shell(&format!("rgcc -O2 -S sum.c -fdump-{flag}=stdout")).succeeds();
    assert_contains(&dump("tree-tokens"), "sum.c:2:6\t");
    assert_contains(&dump("tree-original"), "Define");
    assert_contains(&dump("tree-einline-details"), ";; sum.c:5:");
    let changes = dump("tree-einline-diff");
    assert!(changes.lines().any(|line| line.starts_with('-') && line.contains("@weight")), "{changes}");
    let passes = workspace.shell("rgcc -O1 -S sum.c -fdump-passes -fdisable-tree-dce2 2>&1 | tr -s ' '").succeeds();
    assert_contains(&passes, "tree-dce1 : ON\n");
    assert_contains(&passes, "tree-dce2 : OFF\n");
}

#[test]
fn a_dump_compiles_from_the_next_pass_on() {
    let workspace = Workspace::with(&[SUM]);
    let dumps = "-fdump-tree-optimized=a.gimple -fdump-rtl-expand=b.rtl";
    workspace.shell(&format!("rgcc -O2 -march=rv64gc_zba -S sum.c {dumps}")).succeeds();
    let compile = |input: &str| workspace.shell(&format!("rgcc -O2 -march=rv64gc_zba -S -o - {input}")).succeeds();
    assert_contains(&compile("a.gimple --start-at=optimized"), "sh2add");
    assert_contains(&compile("b.rtl --start-at=combine"), "sh2add");
    assert!(!compile("b.rtl --start-at=split1").contains("sh2add"));
}

#[test]
fn an_order_that_breaks_a_property_is_refused() {
    let late =
        include_str!("../../passes.def").to_owned() + "INSERT_PASS_AFTER (pass_rtl_regalloc, 1, pass_rtl_sched1);";
    let workspace = Workspace::with(&[SUM, ("late.def", &late)]);
    workspace
        .shell("rgcc -O2 -S sum.c --passes=late.def")
        .fails_with("requires PSEUDOS, which 'regalloc' has destroyed");
    assert_eq!(workspace.files(), ["late.def", "sum.c"]);
}

#[test]
fn an_internal_error_says_where_it_happened_and_harms_no_file() {
    let workspace = Workspace::with(&[SUM, ("sum.o", "as it was")]);
    for (pass, place) in [("tree-fre4", "tree pass 'fre4'"), ("rtl-final", "rtl pass 'final'")] {
        let command = format!("rgcc -O2 -c -MD sum.c --crash-in={pass}");
        let outcome = workspace.shell(&command);
        assert_eq!(outcome.status, Some(4));
        for part in ["internal compiler error", "sum.c:2:6:", place, "in function 'sum'", "long sum(const", &command] {
            assert_contains(&outcome.stderr, part);
        }
        assert_eq!(workspace.files(), ["sum.c", "sum.o"]);
        assert_eq!(workspace.read("sum.o"), "as it was");
    }
}

#[test]
fn a_dump_is_written_for_each_instance_that_runs() {
    let workspace = Workspace::with(&[ANSWER]);
    for (flags, dumps) in [
        ("-O2 -fdump-tree-dce2", "dce2\n"),
        ("-O2 -fdump-tree-dce -fdisable-tree-dce2", "dce1 dce5\n"),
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
