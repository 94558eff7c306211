//! IR text and overlays that parse and still make no sense. Each gets an error that says why.

use crate::workspace::{Workspace, assert_contains};

#[test]
fn ill_formed_gimple_is_refused() {
    const ILL_TYPED: &str = "the arguments or results do not suit the operation";
    for (statement, message) in [
        ("r: bi = div c, c;", ILL_TYPED),
        ("r: bi = clz c;", ILL_TYPED),
        ("r: si = select undefined:v4bi, x, x;", ILL_TYPED),
        ("r: di = expect x, 1;", ILL_TYPED),
        ("r: df = frame_address 0:si;", ILL_TYPED),
        ("stack_restore x;", ILL_TYPED),
        ("r: v8si = atomic.load.relaxed p;", ILL_TYPED),
        (r#"asm x ["" input "m" memory 4];"#, ILL_TYPED),
        ("r: cc = load p;", "expected a type"),
        ("r: *si = load p;", "pointers have another width"),
        ("r: vnx4si = load p;", "no register for a vector"),
        ("builtin.9999.any;", "no builtin of this number"),
        ("builtin.0.any x, x, x, x, x;", "do not suit the builtin"),
        ("r: df = pattern.adddi3.const 1:di, 2:di; store p, r;", "does not take these operands"),
        ("call @g, x [(si) -> () named 2];", "more parameters are named"),
        ("call @g, x [(si static_chain) -> ()];", "only a pointer parameter"),
        ("call @g, p [(*di copied 64) -> ()];", "calling convention cannot pass"),
    ] {
        let text = format!("function @f (p: *di, x: si, c: bi) -> () {{ <entry>: {statement} return; }}");
        Workspace::with(&[("a.gimple", &text)]).shell("rgcc -S a.gimple").fails_with(message);
    }
    let table = "variable @v defined size 8 = {0: &&label0 in @f size 0};";
    Workspace::with(&[("a.gimple", table)]).shell("rgcc -S a.gimple").fails_with("expected a number in range");
}

/// A workspace with `a.rtl`, whose function has `parts` and a block 1 that returns. `$0` and `$1` are pseudos.
fn with_rtl(parts: &str) -> Workspace {
    let parts = parts.replace("$0", "(reg:DI 128)").replace("$1", "(reg:DI 129)");
    Workspace::with(&[("a.rtl", &format!("(function \"f\" {parts} (block 1 (return_insn 9 (return))))"))])
}

#[test]
fn ill_formed_insns_are_refused() {
    const WRONG_FORM: &str = "is not of the form that its kind of insn has";
    const WRONG_EDGES: &str = "has edges that do not suit its last insn";
    for (insn, message) in [
        ("(return_insn 1 (return) (uses $0))", "other than a hard register"),
        ("(return_insn 1 (set $0 $1))", WRONG_FORM),
        ("(insn 1 (set (pc) $0))", WRONG_FORM),
        ("(insn 1 (use (set $0 $1)))", WRONG_FORM),
        ("(jump_insn 1 (set $0 $1))", WRONG_FORM),
        ("(call_insn 1 (set $0 $1))", WRONG_FORM),
        (r#"(asm_insn 1 (parallel [(pc)]) (template "") (inputs "r"))"#, WRONG_FORM),
        (r#"(asm_insn 1 (parallel []) (template "%l0") (labels 1))"#, WRONG_EDGES),
        ("(jump_insn 1 (set (pc) (if_then_else (eq $0 $1) (label_ref (successor 0)) (pc))))", WRONG_EDGES),
        ("(insn 1 (set $0 (mem:DI (reg:DI 42))))", "cannot be part of an address"),
        ("(insn 1 (set (reg:SF 10) (const_int 1)))", "gives a float an integer constant"),
        ("(insn 1 (set (reg:DI 65) $0))", "changes a virtual register"),
        ("(insn 1 (set $0 (subreg:DI $1 8)))", "expected a number in range"),
        ("(insn 1 (use (reg:V64DI 128)))", "a mode that no register holds"),
    ] {
        with_rtl(&format!("(block 0 {insn} (edge 1 1))")).shell("rgcc -S a.rtl").fails_with(message);
    }
}

#[test]
fn ill_formed_parts_of_an_rtl_function_are_refused() {
    let table_jump = r#"(jump_insn 1 (parallel [(set (pc) $0) (use (symbol_ref:DI "t"))]))"#;
    for (parts, message) in [
        (r#"(literal "c" DF (const_int 1))"#, "no constant of its mode"),
        ("(pseudo $0 (equivalent $1))", "an equivalent that is no constant"),
        ("(pseudo $0 (sign_extended DF))", "cannot be an extension"),
        ("(block 0 (phis $0))", "is the entry and has a phi"),
        ("(block 0 (jump_insn 1 (set (pc) $0)) (edge 1 1) (edge 1 1))", "several computed gotos"),
        (&format!(r#"(jump_table "t" 0 1) (block 0 {table_jump} (edge 1 1))"#), "do not suit its last insn"),
        ("(stage framed) (block 0 (insn 1 (use $0)))", "a pseudo after allocation"),
    ] {
        with_rtl(parts).shell("rgcc -S a.rtl").fails_with(message);
    }
    let workspace = with_rtl("(block 0 (insn 1 (set $0 $1)) (edge 1 1))");
    workspace.shell("rgcc -S a.rtl --start-at=final").fails_with("invalid RTL");
}

#[test]
fn large_numbers_in_rtl_take_no_memory() {
    let insns = "(insn 1 (set (reg:DI 4000000000) (const_int 7))) (insn 2 (set (reg:DI 10) (reg:DI 4000000000)))";
    let workspace = with_rtl(&format!("(block 0 (edge 4294967295 1)) (block 4294967295 {insns} (edge 1 1))"));
    assert_contains(&workspace.shell("ulimit -v 1048576; rgcc -S a.rtl -o -").succeeds(), ",7\n");
}

#[test]
fn rtl_skips_the_passes_that_its_stage_has_been_through() {
    let workspace = Workspace::with(&[("a.c", "int g(void); int f(int a) { return g() + a; }")]);
    workspace.shell("rgcc -O2 -S a.c -fdump-rtl-regalloc=b.rtl -fdump-rtl-pro_and_epilogue=c.rtl").succeeds();
    for dump in ["b.rtl", "c.rtl"] {
        let assembly = workspace.shell(&format!("rgcc -O2 -fchecking -S {dump} -o -")).succeeds();
        assert_eq!(assembly.matches("\taddi\tsp,sp,-").count(), 1, "{assembly}");
    }
}

#[test]
fn an_overlay_that_breaks_the_built_in_patterns_is_blamed() {
    let narrow_move = r#"(define_expand "movdi"
        [(set (match_operand:DI 0 "nonimmediate_operand") (match_operand:DI 1 "register_operand"))] "")"#;
    let stray_label = r#"(define_expand "subdi3" [(match_operand:DI 0) (match_operand:DI 1) (match_operand:DI 2)] ""
        { emit_jump_insn (gen_jump (operands[1])); DONE; })"#;
    for (overlay, message) in [
        (r#"(remove_pattern "*movdi")"#, "matches no pattern"),
        (r#"(define_constraint "I" "" (and (match_code "const_int") (match_test "ival >= 0")))"#, "matches no pattern"),
        (r#"(define_expand "call" [(match_operand 0) (match_operand 1)] "" { DONE; })"#, "for a call emits none"),
        (narrow_move, "needs further moves without end"),
        (stray_label, "is no label"),
    ] {
        let source = "long g(long); long f(long a, long b) { return g(a - b) + g(5); }";
        let workspace = Workspace::with(&[("f.c", source), ("o.md", overlay)]);
        for flags in ["", "-fchecking"] {
            let compile = || workspace.shell(&format!("rgcc -O2 -S f.c --md=o.md {flags}"));
            compile().fails_with("o.md:1:1: error: with this overlay, the description gives invalid RTL");
            compile().fails_with(message);
        }
    }
}

#[test]
fn an_iterator_that_is_defined_twice_keeps_its_first_values() {
    let overlay = "(define_mode_iterator X [DI]) (define_mode_iterator MINE [X])";
    let workspace = Workspace::with(&[("f.c", ""), ("o.md", overlay)]);
    workspace.shell("rgcc -S f.c --md=o.md").fails_with("the iterator 'X' is already defined");
}

/// Forty lines, each of which may mention the one before.
fn chain(line: impl Fn(u32, u32) -> String) -> String {
    (1..=40).map(|number| line(number, number - 1) + "\n").collect()
}

/// An insn for `f.c`'s addition.
fn with_addition(definitions: &str, condition: &str, template: &str) -> Workspace {
    let overlay = format!(
        r#"{definitions} (define_insn "" [(set (match_operand:X 0 "register_operand" "=r")
             (plus:X (match_operand:X 1 "register_operand" "r") (match_operand:X 2 "const_int_operand" "n")))]
           "{condition}" "{template}")"#
    );
    Workspace::with(&[("f.c", "long f(long a) { return a + 1; }"), ("o.md", &overlay)])
}

const COMPILE: &str = "rgcc -O2 -S f.c --md=o.md -o -";

#[test]
fn a_bound_of_in_range_is_not_copied() {
    let nested = (0..40).fold("INTVAL (operands[2])".to_owned(), |low, _| format!("IN_RANGE (1, {low}, 2)"));
    assert_contains(&with_addition("", &nested, "mine").shell(COMPILE).succeeds(), "\tmine\n");
}

#[test]
fn a_reservation_is_expanded_once() {
    let doubled = chain(|number, before| format!(r#"(define_reservation "r{number}" "r{before} + r{before}")"#));
    let definitions = format!(
        r#"(define_cpu_unit "r0") {doubled} (define_insn_reservation "mine" 1 (eq_attr "type" "arith") "r30")"#
    );
    assert_contains(&with_addition(&definitions, "", "mine").shell(COMPILE).succeeds(), "\tmine\n");
}

#[test]
fn attributes_and_files_that_multiply_are_refused() {
    let attributes = chain(|number, before| {
        format!(r#"(define_mode_attr a{number} [(DI "{}")])"#, format!("<a{before}>").repeat(50))
    });
    let definitions = format!(r#"(define_mode_attr a0 [(DI "")]) {attributes}"#);
    with_addition(&definitions, "", "<a7>").shell(COMPILE).fails_with("an attribute can stand for 1000 others");
    let nested = chain(|number, before| format!(r#"(define_mode_attr a{number} [(DI "<a{before}>")])"#));
    let definitions = format!(r#"(define_mode_attr a0 [(DI "mine")]) {nested}"#);
    assert_contains(&with_addition(&definitions, "", "<a7>").shell(COMPILE).succeeds(), "\tmine\n");
    with_addition(&definitions, "", "<a8>").shell(COMPILE).fails_with("nested more than 8 deep");

    let files =
        chain(|number, before| format!(r#"echo '(include "{before}.md") (include "{before}.md")' >{number}.md"#));
    let workspace = with_addition(r#"(include "40.md")"#, "", "mine");
    workspace.shell(&format!("touch 0.md\n{files}{COMPILE}")).fails_with("a description can read 1000 files");
}

#[test]
fn a_template_has_the_escapes_of_c() {
    assert_contains(&with_addition("", "", r"m\151\x6ee\t1").shell(COMPILE).succeeds(), "\tmine\t1\n");
}

#[test]
fn a_variable_without_a_value_is_not_declared() {
    let overlay = r#"(define_variable "MINE" "int") (include "other.md" "MINE == 1")"#;
    let workspace = Workspace::with(&[("f.c", ""), ("o.md", overlay)]);
    workspace.shell("rgcc -S f.c --md=o.md").fails_with("a value");
}
