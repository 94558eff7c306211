//! The library: custom passes and gate callbacks.

use std::sync::{Arc, Mutex};

use rgcc::{Compiler, CustomPass, Function};

use crate::workspace::{Workspace, assert_contains};

const SOURCE: &str = "int trace(void), work(int);
int quiet(int x) { trace(); return work(x); }
int loud(int x) { return work(x + trace()); }
";

/// Removes the calls of `trace` that it can, and warns of the others.
struct Strip(&'static str);

impl CustomPass for Strip {
    fn name(&self) -> &'static str {
        self.0
    }

    fn execute(&self, function: &mut Function<'_>) {
        for statement in function.statements() {
            assert_contains(&function.to_string(), &function.text(statement));
            if function.callee(statement) == Some("trace") && !function.remove(statement) {
                let message = format!("kept in {} at {:?}", function.name(), function.position(statement));
                function.warn(statement, &message);
            }
        }
        let last = *function.statements().last().unwrap();
        assert!(!function.remove(last));
    }
}

fn assembly(compiler: &Compiler) -> String {
    String::from_utf8(compiler.compile("f.c", SOURCE).unwrap().output).unwrap()
}

#[test]
fn a_custom_pass_is_a_pass_like_any_other() {
    let compiler = Compiler::new().flags(["-O2", "-fchecking"]).pass_after("ssa", Strip("strip"));
    assert_eq!(assembly(&compiler).matches("trace").count(), 1);
    assert_eq!(assembly(&compiler.clone().flags(["-fdisable-tree-strip"])).matches("trace").count(), 2);
    let messages =
        compiler.flags(["-fdump-passes", "-fdump-tree-strip=stderr"]).compile("f.c", SOURCE).unwrap().messages;
    assert_contains(&messages, "warning: kept in loud at Some((\"f.c\", 3))");
    assert_contains(&messages, "function @quiet");
    assert!(messages.find("tree-ssa") < messages.find("tree-strip") && messages.contains("tree-ssa"));
}

#[test]
fn a_pipeline_can_place_a_custom_pass() {
    let pipeline = include_str!("../../passes.def").to_owned() + "INSERT_PASS_BEFORE (pass_expand, 1, pass_strip);";
    let workspace = Workspace::with(&[("passes.def", &pipeline)]);
    let flags = [format!("--passes={}", workspace.path("passes.def").display()), "-fdump-passes".into()];
    let messages =
        Compiler::new().flags(flags).pass_after("ssa", Strip("strip")).compile("f.c", SOURCE).unwrap().messages;
    assert!(messages.find("tree-optimized") < messages.find("tree-strip") && messages.contains("tree-optimized"));
}

#[test]
fn a_pass_needs_a_place_and_a_name_of_its_own() {
    for (anchor, name, message) in [("none", "strip", "no tree pass 'none'"), ("ssa", "dce", "a pass 'dce' already")] {
        let error = Compiler::new().pass_after(anchor, Strip(name)).compile("f.c", SOURCE).unwrap_err();
        assert_contains(&error.messages, message);
    }
}

#[test]
fn callbacks_overrule_gates() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let record = seen.clone();
    let compiler = Compiler::new()
        .flags(["-O2"])
        .gate(|gate| gate.is_open && (gate.pass, gate.function) != ("tailc", Some("loud")))
        .gate(move |gate| {
            record
                .lock()
                .unwrap()
                .push(format!("{}-{} {:?} {}", gate.family, gate.instance, gate.function, gate.is_open));
            gate.is_open
        });
    assert_eq!(assembly(&compiler).matches("tail\twork").count(), 1);
    for decision in ["ipa-inline None true", "tree-tailc Some(\"loud\") false", "tree-dce2 Some(\"quiet\") true"] {
        assert_contains(&seen.lock().unwrap().join("\n"), decision);
    }
    let error =
        Compiler::new().gate(|gate| gate.is_open && gate.pass != "regalloc").compile("f.c", SOURCE).unwrap_err();
    assert_contains(&error.messages, "'regalloc' must run before it");
}
