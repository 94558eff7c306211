//! `lower_kernel_args` and `lower_objects`: write each address whose space is known as a cast from that space.
//!
//! A variable's symbol is its address in its own space, so `@v` becomes `cvta (@v)`. A slot and a kernel's pointer
//! argument are generic already, and become `cvta (cvta_to (p))`. All these are computed at the function's entry.

use super::super::{GLOBAL, LOCAL, SHARED, is_kernel};
use super::{Casts, builtin};
use crate::gimple::{Def, Effects, Function, Intrinsic, Op, Stmt, Type, Value};
use crate::pipeline::{PassContext, Todo};
use crate::support::arith::Conversion;
use crate::support::cfg::Cfg;
use crate::support::mode::Mode;
use crate::support::origin::Origin;
use cranelift_entity::SecondaryMap;

const POINTER: Type = Type::pointer(Mode::DI);

/// The statements that go to the entry, and the values that they stand for.
#[derive(Default)]
struct Entry {
    stmts: Vec<Stmt>,
    replacements: SecondaryMap<Value, Option<Value>>,
}

impl Entry {
    /// Replaces each pointer that is an argument of a statement by what `lower` gives for it, if anything.
    fn rewrite(func: &mut Function, mut lower: impl FnMut(&mut Self, &mut Function, Value) -> Option<Value>) {
        let mut entry = Self::default();
        for stmt in func.all_stmts().collect::<Vec<_>>() {
            for index in 0..func[stmt].args.len() {
                let arg = func[stmt].args[index];
                if func.ty(arg).is_pointer {
                    entry.replacements[arg] = entry.replacements[arg].or_else(|| lower(&mut entry, func, arg));
                    func[stmt].args[index] = entry.replacements[arg].unwrap_or(arg);
                }
            }
        }
        func[Cfg::ENTRY].stmts.splice(..0, entry.stmts);
    }

    fn compute(&mut self, func: &mut Function, op: Op, args: &[Value]) -> Value {
        let stmt = func.new_stmt(Cfg::ENTRY, op, args, &[POINTER], Origin::default());
        self.stmts.push(stmt);
        func[stmt].result()
    }

    fn through(&mut self, func: &mut Function, casts: Casts, generic: Value) -> Value {
        let specific = self.compute(func, casts.from_generic, &[generic]);
        self.compute(func, casts.to_generic, &[specific])
    }
}

/// The host can name only global memory.
pub fn kernel_arguments(cx: &mut PassContext, func: &mut Function) -> Todo {
    if is_kernel(&cx.module.symbols[func.symbol]) {
        let (casts, bitcast) = (Casts::of(cx.target.machine(), GLOBAL), Op::Convert(Conversion::Bitcast));
        Entry::rewrite(func, |entry, func, pointer| {
            // A large struct arrives as integers, whatever its members are.
            let integer = func.operand_of(bitcast, pointer);
            let param = Some(integer.unwrap_or(pointer)).filter(|&it| matches!(func.def(it), Def::Param(_)))?;
            let generic = if integer.is_some() { entry.compute(func, bitcast, &[param]) } else { param };
            Some(entry.through(func, casts, generic))
        });
    }
    Todo::NONE
}

pub fn objects(cx: &mut PassContext, func: &mut Function) -> Todo {
    let (machine, module) = (cx.target.machine(), cx.module);
    lower_stack_operations(cx, func);
    func.sweep();
    Entry::rewrite(func, |entry, func, pointer| {
        let (start, offset, space) = match func.def(pointer) {
            Def::Slot { slot, offset } => (Def::Slot { slot, offset: 0 }, offset, LOCAL),
            Def::Symbol { symbol, offset } => {
                (Def::Symbol { symbol, offset: 0 }, offset, module.symbols[symbol].variable()?.space)
            }
            _ => return None,
        };
        let start = func.invariant(start, POINTER);
        let generic = entry.replacements[start].unwrap_or_else(|| match Casts::of(machine, space) {
            casts if space == LOCAL => entry.through(func, casts, start),
            casts if space == SHARED => {
                // ptxas builds a shared address anew, in three instructions, wherever the symbol is named.
                let held = entry.compute(func, builtin(machine, "hold", Effects::None), &[start]);
                entry.compute(func, casts.to_generic, &[held])
            }
            casts => entry.compute(func, casts.to_generic, &[start]),
        });
        entry.replacements[start] = Some(generic);
        let bytes = func.new_constant(Type::of(Mode::DI), offset as u128);
        Some(if offset == 0 { generic } else { entry.compute(func, Op::PointerAdd, &[generic, bytes]) })
    });
    Todo::NONE
}

fn lower_stack_operations(cx: &PassContext, func: &mut Function) {
    for stmt in func.all_stmts().collect::<Vec<_>>() {
        match func[stmt].op {
            // Every slot is now named at the entry alone, so no two could be shown to have separate lifetimes.
            Op::EndLifetime => func.remove(stmt),
            Op::Intrinsic(intrinsic @ (Intrinsic::Alloca | Intrinsic::StackSave | Intrinsic::StackRestore)) => {
                func[stmt].op = builtin(cx.target.machine(), &intrinsic.to_string(), Effects::Any);
            }
            _ => {}
        }
    }
}
