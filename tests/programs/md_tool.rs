//! Overlays and `rgcc-md`, as users run them. `testsuite/md` has the tests that are only about generated code.

use crate::workspace::{Workspace, assert_contains};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const SUBTRACT: &str = "long f(long a, long b) { return a - b; }\n";

/// Each example, and the architecture that it is for.
const EXAMPLES: [(&str, &str); 7] = [
    ("addressing", "rv64gc_xaddress"),
    ("branch", "rv64gc_xbranch"),
    ("builtins", "rv32imc_xdsp"),
    ("core-v", "rv32im_xcvmac_xcvalu"),
    ("plain-c", "rv64iafdc_xacme"),
    ("small-core", "rv64gc"),
    ("standard-names", "rv64gc_xbits"),
];

fn example_flags(name: &str) -> String {
    let (_, arch) = EXAMPLES.iter().find(|example| example.0 == name).unwrap();
    format!("-march={arch} '--md={ROOT}/examples/overlays/{name}.md'")
}

/// A workspace with `f.c` and the overlay `o.md`, in which `$0`, `$1` and `$2` are register operands and `$SUB` is a subtraction.
fn with_overlay(source: &str, overlay: &str) -> Workspace {
    let mut overlay = overlay.replace("$SUB", "[(set $0 (minus:DI $1 $2))]");
    for (number, constraint) in ["=r", "r", "r"].iter().enumerate() {
        overlay = overlay.replace(
            &format!("${number}"),
            &format!("(match_operand:DI {number} \"register_operand\" \"{constraint}\")"),
        );
    }
    Workspace::with(&[("f.c", source), ("o.md", &overlay)])
}

#[test]
fn the_examples_are_selected_and_run_when_emulated() {
    Workspace::with(&[]).shell(&format!("rgcc-dg '{ROOT}/examples/overlays'")).succeeds();
}

#[test]
fn the_built_in_descriptions_and_the_examples_pass_the_check() {
    let workspace = Workspace::with(&[]);
    let scalar = "zfh_zba_zbb_zbs_zicond";
    for arch in [
        "rv64gc",
        "rv32gc",
        "rv32gcp",
        "rv64gcp",
        "rv32imcp_zpsfoperand_xtheade",
        "rv32ec",
        "rv64imac_xthead",
        &format!("rv64gc_{scalar}"),
        &format!("rv32gc_{scalar}"),
    ] {
        workspace.shell(&format!("rgcc-md check -march={arch}")).succeeds();
    }
    for core in ["", "-mcpu=tc39xx"] {
        workspace.shell(&format!("rgcc-md check --target=tricore-elf {core}")).succeeds();
    }
    for (name, _) in EXAMPLES {
        workspace.shell(&format!("rgcc-md check {}", example_flags(name))).succeeds();
    }
}

#[test]
fn encodings_assemble_to_their_bits_and_decode_again() {
    for (example, instruction, word) in [
        ("plain-c", "acme.rem\ta0,a1,a2", "00c5852b"),
        ("plain-c", "acme.absdiff\ta0,a1,a2", "02c5852b"),
        ("plain-c", "acme.mix\ta0,a1,a2,a3", "68c5952b"),
        ("plain-c", "acme.sin\tfa0,fa1", "0005a52b"),
        ("builtins", "dsp.reverse\ta0,a1,8", "0085850b"),
        ("builtins", "dsp.dot\ta0,a1,a2", "00c5a50b"),
        ("addressing", "lw.x\ta0,a1,a2", "00c5a55b"),
        ("addressing", "ld.post\ta0,-8(a1)", "ff85b50b"),
        ("addressing", "sd.post\ta0,40(a1)", "02a5b42b"),
        ("standard-names", "xb.ssaddw\ta0,a1,a2", "04c5850b"),
        ("core-v", "cv.mac\ta0,a1,a2", "90c5b52b"),
        ("core-v", "cv.machhurn\ta0,a1,a2,7", "cec5f55b"),
        ("core-v", "cv.clipu\ta0,a1,5", "7255b52b"),
        ("core-v", "cv.suburnr\ta0,a1,a2", "8ec5b52b"),
    ] {
        let (workspace, flags) = (
            Workspace::with(&[("f.c", &format!("void f(void) {{ __asm__ ({instruction:?}); }}"))]),
            example_flags(example),
        );
        let listing = workspace
            .shell(&format!("rgcc {flags} -c f.c && riscv64-linux-gnu-objdump -d f.o | rgcc-md decode {flags}"))
            .succeeds();
        assert!(
            listing.lines().any(|line| line.contains(word) && line.ends_with(instruction)),
            "{instruction}:\n{listing}"
        );
    }
}

#[test]
fn a_faulty_overlay_is_blamed() {
    let swap = "[(set (match_dup 0) (minus:DI (match_dup 2) (match_dup 1)))]";
    for (overlay, message) in [
        ("(define_insn \"x\" [(set", "o.md:1:19: error: this is never closed"),
        ("(include \"o.md\")", "o.md:1:1: error: 'o.md' includes itself"),
        ("(define_inns \"x\")", "did you mean 'define_insn'?"),
        (
            "(define_insn \"*x\" $SUB\n \"TARGET_ZBAA\" \"x\")",
            "o.md:2:3: error: unknown name 'TARGET_ZBAA'; did you mean 'TARGET_ZBA'?",
        ),
        (
            "(define_insn \"*x\" $SUB \"\"\n {\n  return operands[0]; })",
            "o.md:3:10: error: expected 'const char *', but this is 'rtx'",
        ),
        ("(define_insn \"*x\" $SUB \"\" { goto end; })", "fragments have no 'goto'"),
        ("(define_insn \"*x\" $SUB \"INTVAL (operands[1])\" \"x\")", "expected a 'const_int', but this is a 'reg'"),
        ("(define_insn \"*x\" $SUB \"\" { for (;;); })", "ran for more than 1000000 steps"),
        (
            "(define_function { bool f (int n) { return f (n); } }) (define_insn \"*x\" $SUB \"f (0)\" \"x\")",
            "recurses too deeply",
        ),
        (
            "(define_expand \"subdi3\" $SUB \"\" { gen_subdi3 (operands[0], operands[1], operands[2]); })",
            "recurses too deeply",
        ),
        ("(define_insn \"*x\" $SUB \"\" \"x %3\")", "there is no operand 3"),
        ("(define_insn \"*x\" $SUB \"\" \"#\")", "no split applied"),
        (&format!("(define_split $SUB \"\" {swap})"), "never ends"),
        ("(define_expand \"subdi3\" [(set $0 (ss_minus:DI $1 $2))] \"\")", "nothing recognizes"),
        ("(remove_pattern \"movdi\")", "has no pattern to move"),
    ] {
        let workspace = with_overlay(SUBTRACT, overlay);
        let outcome = workspace.shell("rgcc -O2 -S --md=o.md f.c");
        assert!(outcome.stderr.starts_with("o.md:"), "{overlay}:\n{}", outcome.stderr);
        outcome.fails_with(message);
        assert_eq!(workspace.files(), ["f.c", "o.md"]);
    }
}

#[test]
fn an_overlay_may_have_a_byte_order_mark_and_crlf() {
    let workspace = with_overlay(SUBTRACT, "\u{feff}(define_insn \"*x\" $SUB \"\"\r\n \"@\r\n  mine\\t%0\")\r\n");
    assert_contains(&workspace.shell("rgcc -O2 -S --md=o.md f.c -o -").succeeds(), "\tmine\ta0\n");
}

#[test]
fn the_check_finds_what_compiling_does_not() {
    let shift = |predicate, constraint| {
        format!(
            "(define_insn \"*x\" [(set $0 (ashift:DI $1 (match_operand 2 \"{predicate}\" \"{constraint}\")))] \"\" \"x\")"
        )
    };
    for (overlay, message) in [
        (&*shift("const_int_operand", "K"), "error: the predicate 'const_int_operand' is wider than the constraints"),
        (&shift("arith_operand", "r"), "warning: the predicate 'arith_operand' is wider than the constraints"),
        (&shift("arith_operand", "r,I"), "operand 2 has 2 alternatives"),
        ("(define_expand \"x\" [(set $0 (ss_minus:DI $1 $2))] \"\")", "nothing recognizes"),
        ("(define_expand \"x\" $SUB \"\" { emit_insn (gen_subdi (operands[0])); })", "did you mean 'gen_subdi3'?"),
        ("(define_insn \"*x\" $SUB \"\" \"x\") (define_insn \"*y\" $SUB \"\" \"y\")", "the pattern '*y' is shadowed"),
        ("(remove_pattern \"muldi\")", "did you mean 'muldi3'?"),
        (
            "(define_encoding \"a rd, rs, n\" \"i 0x0b, 0, rd, rs, n\") (define_encoding \"b rd\" \"r 0x0b, 0, 1, rd, x0, x0\")",
            "the encoding of 'b' clashes with that of 'a'",
        ),
    ] {
        with_overlay("", overlay).shell("rgcc-md check o.md").fails_with(message);
    }
}

#[test]
fn patterns_are_found_by_name_mnemonic_and_extension() {
    let workspace = Workspace::with(&[]);
    for word in ["cv_mulhhsrn", "cv.mulhhsrn", "xcvmac", "'cv_mulhh*'"] {
        assert_contains(
            &workspace.shell(&format!("rgcc-md list {word} {}", example_flags("core-v"))).succeeds(),
            "cv_mulhhsrn ",
        );
    }
    let shown = workspace.shell(&format!("rgcc-md show smaxsi3 {}", example_flags("standard-names"))).succeeds();
    assert_contains(&shown, "(smax:SI (match_operand:SI 1 \"register_operand\" \"r\")");
    assert_contains(&shown, "\"xb.smaxw\\t%0,%1,%2\"");
    workspace.shell("rgcc-md show muldi").fails_with("did you mean 'muldi3'?");
}

#[test]
fn explain_says_what_refused_a_match() {
    let source = "long f(long a, long b) { return (a << 5) ^ b; }\n";
    for (count, condition, attributes, reason) in [
        ("(const_int 5)", "", "", "f.c:1:"),
        ("(const_int 4)", "", "", "the pattern has (const_int 4) where the RTL has (const_int 5)"),
        ("(match_operand 3 \"imm123_operand\")", "", "", "refused by the predicate"),
        ("(match_operand 3 \"const_int_operand\")", "INTVAL (operands[3]) > 5", "", "refused by the condition"),
        ("(const_int 5)", "", "[(set_attr \"cost\" \"12\")]", "refused by the cost: it costs 12"),
        ("(const_int 5)", "TARGET_ZBB", "", "is false with these options"),
    ] {
        let overlay = format!(
            "(define_insn \"x\" [(set $0 (xor:DI (ashift:DI $1 {count}) $2))] \"{condition}\" \"x\" {attributes})"
        );
        let explanation = with_overlay(source, &overlay).shell("rgcc-md explain x f.c --md=o.md").succeeds();
        assert_contains(&explanation, reason);
        assert_eq!(explanation.contains(": matched in 'f'"), reason == "f.c:1:", "{explanation}");
    }
}

#[test]
fn a_suggestion_matches_and_is_proved_equal_to_its_function() {
    let workspace =
        Workspace::with(&[("f.c", "long f(long a, long b, long c) { return c + __builtin_labs(a - b); }\n")]);
    assert_contains(
        &workspace.shell("rgcc-md suggest f.c f >o.md && rgcc -O2 -S --md=o.md f.c -o -").succeeds(),
        "custom.f\ta0,a0,a1,a2",
    );
    assert_contains(&workspace.shell("rgcc-md prove custom_f f.c f o.md").succeeds(), "proved");
    assert_contains(&workspace.shell("rgcc-md report --json o.md f.c").succeeds(), "\"uses\": 1");
    workspace.write("f.c", "long f(long a, long b, long c) { return c + (a > b ? a - b : 0); }\n");
    assert_contains(&workspace.shell("rgcc-md prove custom_f f.c f o.md").stdout, "counter-example");
}

#[test]
fn prove_tells_right_from_wrong_and_from_unknown() {
    let split = |source, condition, first, second| {
        format!(
            "(define_split [(set $0 {source})] \"{condition}\" [(set (match_dup 0) {first}) (set (match_dup 0) {second})])"
        )
    };
    let (negate, add) = ("(neg:DI (match_dup 2))", "(plus:DI (match_dup 0) (match_dup 1))");
    let shift = "(ashift:DI $1 (match_operand 2 \"const_int_operand\"))";
    let (double, rest) = ("(plus:DI (match_dup 1) (match_dup 1))", "(ashift:DI (match_dup 0) (match_dup 3))");
    let shift_split = |condition| {
        let preparation = "{ operands[3] = GEN_INT (INTVAL (operands[2]) - 1); }";
        split(shift, condition, double, rest).replace("))])", &format!("))] {preparation})"))
    };
    let peephole = |condition| {
        let window = "(set $0 (neg:DI $1)) (set (match_operand:DI 2 \"register_operand\") (not:DI (match_dup 0)))";
        format!(
            "(define_peephole2 [{window}] \"{condition}\" [(set (match_dup 2) (plus:DI (match_dup 1) (const_int -1)))])"
        )
    };
    let stores = |condition| {
        let [first, second] = [0, 2].map(|it| {
            format!(
                "(set (match_operand:DI {it} \"memory_operand\") (match_operand:DI {} \"register_operand\"))",
                it + 1
            )
        });
        let exchanged = "(set (match_dup 2) (match_dup 3)) (set (match_dup 0) (match_dup 1))";
        format!("(define_peephole2 [{first} {second}] \"{condition}\" [{exchanged}])")
    };
    let apart =
        |bytes| format!("rtx_equal_p (XEXP (operands[2], 0), plus_constant (Pmode, XEXP (operands[0], 0), {bytes}))");
    let based = "GET_CODE (XEXP (operands[0], 0)) == PLUS && GET_CODE (XEXP (operands[2], 0)) == PLUS";
    for (overlay, verdict) in [
        (stores(format!("{based} && {}", apart(8))), "proved"),
        (stores(format!("{based} && {}", apart(4))), "unknown"),
        (split("(minus:DI $1 $2)", "REGNO (operands[0]) != REGNO (operands[1])", negate, add), "proved"),
        (split("(minus:DI $1 $2)", "REGNO (operands[0]) > REGNO (operands[1])", negate, add), "unknown"),
        (split("(minus:DI $1 $2)", "!rtx_equal_p (operands[0], operands[1])", negate, add), "proved"),
        (split("(minus:DI $1 $2)", "", negate, add), "counter-example"),
        (shift_split("IN_RANGE (INTVAL (operands[2]), 1, 63)"), "proved"),
        (shift_split("IN_RANGE (INTVAL (operands[2]), 0, 63)"), "counter-example"),
        (shift_split("INTVAL (operands[2]) > 0"), "unknown"),
        (split("(unspec:DI [$1 $2] 99)", "", negate, "(not:DI (match_dup 0))"), "unknown"),
        (peephole("peep2_reg_dead_p (2, operands[0])"), "proved"),
        (peephole(""), "counter-example"),
    ] {
        let outcome = with_overlay("", &overlay).shell("rgcc-md prove o.md");
        assert_contains(&outcome.stdout, &format!("o.md:1: {verdict}"));
        assert_eq!(outcome.status, Some((verdict == "counter-example").into()));
    }
}

/// How many the last line says are proved. A counter-example fails the command.
fn proved(arguments: &str) -> usize {
    let output = Workspace::with(&[]).shell(&format!("rgcc-md prove {arguments}")).succeeds();
    output.lines().last().unwrap().split_once(" proved").unwrap().0.parse().unwrap()
}

#[test]
fn the_built_in_splits_and_peepholes_are_proved() {
    assert!(proved("--effort=1000000 -march=rv64gc_xthead") >= 6);
    assert!(proved("--effort=1000000 -march=rv32gc_zba_zbb_zbs_zicond") >= 19);
}

#[test]
fn a_split_may_change_the_scratches_that_the_description_names() {
    let prove = |name| Workspace::with(&[]).shell(&format!("rgcc-md prove --target=mips-linux-gnu {name}")).succeeds();
    assert_contains(&prove("mulsi3"), "mulsi3: proved");
    assert_contains(&prove("divsi3"), "it holds in the 5 cases");
}

#[test]
fn a_fragment_that_misuses_an_emitter_is_told_so() {
    for (statement, message) in [
        ("emit_label (operands[0])", "expected a 'code_label', but this is a 'reg'"),
        ("emit_jump (const1_rtx)", "expected a 'code_label', but this is a 'const_int'"),
        ("force_reg (DFmode, const1_rtx)", "cannot be used in mode DF"),
        ("force_const_mem (DImode, operands[0])", "expected a 'const', but this is a 'reg'"),
    ] {
        let overlay = format!(
            r#"(define_expand "t" [(match_operand:DI 0 "register_operand")] "" {{ {statement}; DONE; }})
               (define_builtin "__builtin_t" "long (void)" "t")"#
        );
        let workspace = Workspace::with(&[("o.md", &overlay), ("a.c", "long f(void) { return __builtin_t(); }")]);
        workspace.shell("rgcc --md=o.md -S a.c").fails_with(message);
    }
}

#[test]
fn the_algebraic_rules_are_proved() {
    assert!(proved("--effort=300000 match.pd") >= 200);
}

/// In a `console` block, `$ ` starts a command. The lines after it have to be in its output, and `…` stands for any text.
fn follow(page: &str, files: &[(&str, &str)]) {
    let workspace = Workspace::with(files);
    let blocks = page.split("```console").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let steps: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(!steps.is_empty());
    for step in steps {
        let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
        let output = workspace.shell(command).succeeds();
        expected.split(['\n', '…']).for_each(|part| assert_contains(&output, part.trim()));
    }
}

#[test]
fn the_tutorial_is_true() {
    follow(include_str!("../../docs/tutorial.md"), &[("hash.c", include_str!("../../examples/tutorial/hash.c"))]);
}

#[test]
fn the_readme_is_true() {
    let overlay = ("examples/acme.md", include_str!("../../examples/acme.md"));
    follow(include_str!("../../README.md"), &[overlay, ("examples/acme.c", include_str!("../../examples/acme.c"))]);
}
