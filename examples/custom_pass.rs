//! Adds a pass and a gate callback to rgcc: `cargo run --example custom_pass`.
//!
//! The pass takes calls of `trace` out of a program, and the callback keeps one function from ending in a jump.

use rgcc::{CompileError, Compiler, CustomPass, Function};

const SOURCE: &str = "
int trace (const char *);
int work (int);
int quiet (int x) { trace (\"quiet\"); return work (x); }
int debugged (int x) { return work (x + trace (\"debugged\")); }
";

struct StripTracing;

impl CustomPass for StripTracing {
    fn name(&self) -> &'static str {
        "strip_tracing"
    }

    fn execute(&self, function: &mut Function<'_>) {
        for statement in function.statements() {
            if function.callee(statement) == Some("trace") && !function.remove(statement) {
                function.warn(statement, "this call stays, as its result is used");
            }
        }
    }
}

fn main() -> Result<(), CompileError> {
    let compiled = Compiler::new()
        .flags(["-O2"])
        .pass_after("ssa", StripTracing)
        .gate(|gate| gate.is_open && !(gate.pass == "tailc" && gate.function == Some("debugged")))
        .compile("example.c", SOURCE)?;
    eprint!("{}", compiled.messages);
    print!("{}", String::from_utf8_lossy(&compiled.output));
    Ok(())
}
