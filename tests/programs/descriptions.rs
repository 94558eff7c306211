//! What a description or a pipeline may not say, and how flags and `--passes` change the pipeline.

use crate::workspace::{Workspace, assert_contains};

const TESTSUITE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/testsuite");
const SOURCE: (&str, &str) = ("f.c", "long f(long a, long b) { return a - b; }\n");
const COMPILE: &str = "rgcc -O2 -S f.c --md=o.md -o -";
const SUBTRACTION: &str = r#"[(set (match_operand:DI 0 "register_operand" "=r")
    (minus:DI (match_operand:DI 1 "register_operand" "r") (match_operand:DI 2 "register_operand" "r")))]"#;

/// In `overlay`, `$SUB` is a template for the subtraction of `f.c`.
fn with_overlay(overlay: &str) -> Workspace {
    Workspace::with(&[SOURCE, ("o.md", &overlay.replace("$SUB", SUBTRACTION))])
}

#[test]
fn a_fragment_keeps_to_its_subset_of_c_and_can_raise_errors() {
    for (statement, message) in [
        ("int n = 0; n = &n;", "fragments have no unary '&'"),
        ("return *\"x\";", "fragments have no unary '*'"),
        ("int n = sizeof (int);", "'sizeof'"),
        ("struct s x;", "fragments have no 'struct'"),
        ("static int calls = 0;", "'static' needs 'const'"),
        ("double d;", "fragments have no 'double'"),
        ("insn.code;", "fragments have no members"),
        ("\n#if 1\n", "fragments have no preprocessor"),
        ("XEXP (insn, 0) = const0_rtx;", "only a variable or an element of an array can be assigned"),
        ("gcc_assert (XLEN == 32);", "the assertion failed"),
        ("gcc_unreachable ();", "this was reached"),
        ("error (\"my own words\");", "my own words"),
    ] {
        let overlay = format!("(define_insn \"*x\" $SUB \"\" {{ {statement} return \"x\"; }})");
        let outcome = with_overlay(&overlay).shell(COMPILE);
        assert_contains(outcome.stderr.lines().next().unwrap(), message);
        assert_eq!(outcome.status, Some(1));
    }
}

#[test]
fn what_the_language_lacks_is_refused() {
    for (overlay, message) in [
        (r#"(define_insn "*x" $SUB "gen_reg_rtx (DImode)" "x")"#, "only preparation statements can call"),
        (r#"(define_peephole $SUB "" "x")"#, "unknown form 'define_peephole'"),
        (r#"(define_cond_exec $SUB "" "x")"#, "unknown form 'define_cond_exec'"),
        (r#"(define_insn_and_rewrite "x" $SUB "" "x")"#, "unknown form 'define_insn_and_rewrite'"),
        (r#"(define_variable "V" "bool" "reload_completed") (define_insn "*x" $SUB "V" "x")"#, "not a constant"),
        (r#"(include "inner.md" "TARGET_M")"#, "included on a condition cannot have 'define_extension'"),
        (r#"(define_insn_reservation "a" 1 (const_int 1) "nothing") (define_bypass 1 "a" "a" "g")"#, "have a guard"),
        (r#"(define_cpu_unit "u,v") (define_insn_reservation "a" 1 (const_int 1) "(u|v)*9")"#, "256 alternatives"),
        (r#"(define_cpu_unit "u") (define_insn_reservation "a" 1 (const_int 1) "u*256, u")"#, "256 cycles"),
        ("(define_delay (const_int 1) [(const_int 1) (const_int 1) (nil)])", "never annulled"),
        ("(define_delay (const_int 1) [(const_int 1) (nil) (nil) (const_int 1) (nil) (nil)])", "only one slot"),
        (r#"(define_registers "MANY" 100 [(names "m0..m28")])"#, "numbers below 128"),
    ] {
        let workspace = with_overlay(overlay);
        workspace.write("inner.md", r#"(define_extension "xinner" "1.0" "")"#);
        workspace.shell(COMPILE).fails_with(message);
    }
    let units: Vec<_> = (0..65).map(|number| format!("u{number}")).collect();
    let (list, all) = (units.join(","), units.join("+"));
    let overlay = format!(r#"(define_cpu_unit "{list}") (define_insn_reservation "a" 1 (const_int 1) "{all}")"#);
    with_overlay(&overlay).shell(COMPILE).fails_with("can have 64 units");
}

#[test]
fn an_extension_has_conflicts_and_requirements() {
    for (property, message) in [
        (r#"(conflicts "c")"#, "'xa' and 'c' exclude each other"),
        (r#"(requires "XLEN == 32" "needs RV32")"#, "the extension 'xa' needs RV32"),
    ] {
        let workspace = with_overlay(&format!(r#"(define_extension "xa" "1.0" "" [{property}])"#));
        workspace.shell(&format!("{COMPILE} -march=rv64gc_xa")).fails_with(message);
    }
}

#[test]
fn the_later_overlay_wins_and_is_named_beside_its_instruction() {
    let workspace = with_overlay(r#"(define_insn "first" $SUB "" "mine")"#);
    workspace.shell("sed s/first/second/ o.md >p.md").succeeds();
    let assembly = workspace.shell(&format!("{COMPILE} --md=p.md -dp")).succeeds();
    assert_contains(&assembly, "\tmine\t# [c=4 l=4] second/0 p.md:1\n");
    let explanation = workspace.shell("rgcc-md explain first f.c o.md p.md").succeeds();
    assert_contains(&explanation, "refused by the priority: 'second' matches too");
}

#[test]
fn an_unspec_without_a_meaning_cannot_be_emulated() {
    let workspace = with_overlay(
        r#"(define_c_enum "unspec" [UNSPEC_MINE])
           (define_insn "subdi3" [(set (match_operand:DI 0 "register_operand" "=r")
             (unspec:DI [(match_operand:DI 1 "register_operand" "r") (match_operand:DI 2 "register_operand" "r")]
                        UNSPEC_MINE))] "" "mine")"#,
    );
    workspace.shell(&format!("{COMPILE} -fmd-emulate")).fails_with("no 'define_meaning' for UNSPEC_MINE");
}

#[test]
fn the_tool_reports_bytes_and_cycles_and_lists_by_place() {
    let workspace =
        with_overlay(r#"(define_insn "mine" $SUB "" "mine" [(set_attr "length" "2") (set_attr "cost" "2")])"#);
    assert_contains(&workspace.shell("rgcc-md report o.md f.c | tr -s ' '").succeeds(), "f.c:f 8 6 2.0 1.5\n");
    assert_contains(&workspace.shell("rgcc-md list o.md:1 o.md").succeeds(), "mine ");
    workspace.shell("rgcc-md list adddi3 -march=rv32gc").fails_with("unknown pattern");
    let all = workspace.shell("rgcc-md list adddi3 -march=rv32gc --all").succeeds();
    assert_contains(&all, "(not with these options)");
}

/// The pipeline on one line, as in `tree-ch:ON tree-evect:ON`, after `edit` is appended to the built-in one.
fn pipeline(edit: &str, flags: &str) -> String {
    let built_in = [include_str!("../../passes.def"), include_str!("../../src/target/riscv/passes/passes.def")];
    let workspace = Workspace::with(&[SOURCE, ("p.def", &(built_in.concat() + edit))]);
    workspace.shell(&format!("rgcc -S f.c --passes=p.def -fdump-passes {flags} 2>&1 | tr -d ' ' | xargs")).succeeds()
}

#[test]
fn passes_are_inserted_and_removed() {
    let usual = pipeline("", "-O2");
    for (edit, removed, kept) in [
        ("REMOVE_PASS (pass_thread);", "tree-thread", "tree-ethread"),
        ("REMOVE_PASS (pass_loop);", "tree-ivopts", "tree-cunroll"),
        ("REMOVE_PASSES_UNTIL (pass_hoist, pass_reassoc);", "tree-hoist", "tree-reassoc"),
        ("REMOVE_PASSES_UNTIL (pass_hoist, pass_reassoc);", "tree-pre", "tree-fre3"),
    ] {
        let edited = pipeline(edit, "-O2");
        assert!(usual.contains(removed) && !edited.contains(removed) && edited.contains(kept), "{edit}\n{edited}");
    }
    let inserted = pipeline("INSERT_PASS_BEFORE (pass_rtl_cse, 3, pass_rtl_dce);", "-O2");
    assert_contains(&inserted, "rtl-dce:ON rtl-cse3:ON");
}

#[test]
fn a_thorough_instance_waits_for_its_level_or_a_flag() {
    for flags in ["-O1", "-O2"] {
        assert_contains(&pipeline("", flags), "tree-fre2:OFF");
    }
    for flags in ["-O3", "-Os", "-Oz", "-O2 -fenable-tree-fre2"] {
        assert_contains(&pipeline("", flags), "tree-fre2:ON");
    }
}

/// Whether `flag` changes the code of a file of the testsuite.
fn changes(level: &str, flag: &str, file: &str) -> bool {
    let workspace = Workspace::with(&[]);
    let compile = |flag: &str| workspace.shell(&format!("rgcc {level} {flag} -S -o - '{TESTSUITE}/{file}'")).succeeds();
    compile("") != compile(flag)
}

#[test]
fn each_flag_rules_its_pass_at_its_level() {
    for (level, flag, file) in [
        ("-O2", "-fno-ipa-pure-const", "ipa/no-return.c"),
        ("-O2", "-fno-builtin", "ipa/printf.c"),
        ("-O2", "-fno-ipa-cp", "ipa/constants.c"),
        ("-O2", "-fipa-cp-clone", "ipa/clones.c"),
        ("-O3", "-fno-ipa-cp-clone", "ipa/clones.c"),
        ("-O2", "-fno-inline", "ipa/inline-choices.c"),
        ("-O2", "-fno-ipa-sra", "ipa/signatures.c"),
        ("-O2", "-fno-ipa-modref", "ipa/modref.c"),
        ("-O2", "-fno-ipa-reference", "ipa/statics.c"),
        ("-O2", "-fno-section-anchors", "ipa/anchors.c"),
        ("-O1", "-fno-tree-ch", "loops/rotation.c"),
        ("-O1", "-fno-tree-loop-im", "loops/invariants.c"),
        ("-O2", "-funswitch-loops", "loops/unswitch-and-unroll.c"),
        ("-O3", "-fno-unswitch-loops", "loops/unswitch-and-unroll.c"),
        ("-O2", "-fpeel-loops", "loops/complete-unrolling.c"),
        ("-O3", "-fno-peel-loops", "loops/complete-unrolling.c"),
        ("-O1", "-ftree-loop-distribute-patterns", "loops/removed.c"),
        ("-O2", "-fno-tree-loop-distribute-patterns", "loops/removed.c"),
        ("-O1", "-fno-tree-scev-cprop", "loops/removed.c"),
        ("-O2", "-funroll-loops", "loops/unswitch-and-unroll.c"),
        ("-O3", "-fno-unroll-loops", "loops/unswitch-and-unroll.c"),
        ("-O1", "-fno-ivopts", "loops/ivopts.c"),
        ("-O2", "-fno-cprop-registers", "regalloc/pressure.c"),
        ("-O2", "-fno-shrink-wrap", "regalloc/shrink-wrap.c"),
        ("-O2", "-fshrink-wrap-separate", "regalloc/shrink-wrap.c"),
        ("-O3", "-fno-shrink-wrap-separate", "regalloc/shrink-wrap.c"),
        ("-Os", "-fno-crossjumping", "regalloc/crossjump.c"),
        ("-O2", "-fno-reorder-blocks", "regalloc/dispatch.c"),
        ("-O2 -march=rv64gc_xthead", "-fno-peephole2", "riscv/thead.c"),
        ("-O2 --target=tricore-elf", "-fno-branch-count-reg", "loops/ivopts.c"),
    ] {
        assert!(changes(level, flag, file), "{level} {flag} {file}");
    }
}

#[test]
fn each_debug_counter_stops_its_pass() {
    for (level, counter, file) in [
        ("-O2", "ssa", "gimple/sra.c"),
        ("-O2", "fre", "gimple/fre.c"),
        ("-O2", "vrp", "gimple/vrp.c"),
        ("-O2", "thread", "gimple/thread.c"),
        ("-O2 -march=rv64gc_zbb", "phiopt", "gimple/phiopt.c"),
        ("-O2", "pre", "gimple/pre.c"),
        ("-O2", "hoist", "gimple/hoist.c"),
        ("-O2", "reassoc", "gimple/reassoc.c"),
        ("-O2 -mstrict-align", "alignment", "gimple/alignment.c"),
        ("-O2 -march=rv64gc_zbb", "bswap", "gimple/bswap.c"),
        ("-O2", "store_merging", "gimple/store-merging.c"),
        ("-O2", "switchconv", "gimple/switch-conversion.c"),
        ("-O2", "uncross", "gimple/uncross.c"),
        ("-O2", "sink", "gimple/vrp.c"),
        ("-O2", "dse", "gimple/dse.c"),
        ("-O2", "tailr", "gimple/tailcall.c"),
        ("-O2", "fma", "gimple/contraction.c"),
        ("-O1", "ch", "loops/rotation.c"),
        ("-O1", "lim", "loops/invariants.c"),
        ("-O3", "unswitch", "loops/unswitch-and-unroll.c"),
        ("-O2", "cunroll", "loops/removed.c"),
        ("-O2", "ldist", "loops/removed.c"),
        ("-O2", "sccp", "loops/removed.c"),
        ("-O2 -march=rv64gcv", "vect", "vectorize/flags.c"),
        ("-O3", "unroll", "loops/unswitch-and-unroll.c"),
        ("-O1", "ivopts", "loops/ivopts.c"),
    ] {
        assert!(changes(level, &format!("-fdbg-cnt={counter}:0"), file), "{counter}");
    }
}
