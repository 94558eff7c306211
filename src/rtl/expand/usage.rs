//! How each value is used, found in one walk before anything is emitted.

use crate::gimple::{Def, Function, FunctionFlags, Intrinsic, Module, Op, Slot, Stmt, Symbol, Value};
use crate::rtl::emit::Emitter;
use crate::support::arith::{BinaryOp, Conversion};
use crate::support::mode::Mode;
use crate::support::side_table;
use crate::target::abi::{Extension, Param};
use cranelift_entity::{EntitySet, SecondaryMap};
use hashbrown::HashMap;

const DEEPEST_CONDITION: u8 = 8;

#[derive(Clone, Copy, Default)]
pub struct Uses {
    pub count: u32,
    /// Some use is neither a condition nor an address.
    pub as_value: bool,
    /// Some use is in a select, or too deep within `and`s and `or`s to be given a branch of its own.
    pub beyond_branches: bool,
    depth: u8,
    pub in_other_block: bool,
    /// Whether a narrow integer will be extended with sign or without, if either.
    pub extension: Option<bool>,
}

#[derive(Default)]
pub struct Usage {
    pub values: SecondaryMap<Value, Uses>,
    pub slots: EntitySet<Slot>,
    /// For each section anchor, the only one of its variables that the function names, or `None` if it names more.
    pub anchored: HashMap<Symbol, Option<Symbol>>,
    /// An operand of an `asm` or a builtin may have to be the symbol itself, so no anchor is used.
    pub needs_symbols: bool,
    pub has_alloca: bool,
    pub has_va_start: bool,
    pub calls_returns_twice: bool,
    /// The target would rather compute an `and` or `or` of conditions than branch twice.
    joins_conditions: bool,
}

impl Usage {
    pub fn of(func: &Function, module: &Module, emitter: &Emitter) -> Self {
        let mut usage = Self { values: side_table(func.value_count()), ..Self::default() };
        usage.joins_conditions = emitter.machine().joins_conditions();
        for stmt in func.cfg.reverse_postorder().iter().flat_map(|&block| func.live_phis(block)) {
            usage.count_arguments(func, module, stmt, emitter);
        }
        // Backwards, so that the uses of a result are known when its statement's arguments are counted.
        for &stmt in func.cfg.reverse_postorder().iter().rev().flat_map(|&block| func[block].stmts.iter().rev()) {
            match func[stmt].op {
                Op::EndLifetime => continue,
                Op::Intrinsic(Intrinsic::Alloca | Intrinsic::StackRestore) => usage.has_alloca = true,
                Op::Intrinsic(Intrinsic::VaStart) => usage.has_va_start = true,
                Op::Call(_) if let Some(callee) = func.callee(stmt) => {
                    usage.calls_returns_twice |= module.symbols[callee].has(FunctionFlags::RETURNS_TWICE);
                }
                _ => {}
            }
            usage.count_arguments(func, module, stmt, emitter);
        }
        usage
    }

    /// Whether a statement is an `and` or `or` of conditions that just decides its block's branch, and so becomes two branches.
    pub fn is_short_circuit(&self, func: &Function, stmt: Stmt) -> bool {
        matches!(func[stmt].op, Op::Binary(BinaryOp::And | BinaryOp::Or, _)) && {
            let result = func[stmt].result();
            let uses = self.values[result];
            func.ty(result).mode == Mode::BI
                && !self.joins_conditions
                && uses.count == 1
                && !(uses.as_value || uses.beyond_branches || uses.in_other_block)
        }
    }

    fn count_arguments(&mut self, func: &Function, module: &Module, stmt: Stmt, emitter: &Emitter) {
        let data = &func[stmt];
        let is_short_circuit = self.is_short_circuit(func, stmt);
        let depth = if is_short_circuit { self.values[data.result()].depth + 1 } else { 0 };
        for (index, &arg) in data.args.iter().enumerate() {
            let definition = match func.def(arg) {
                Def::Stmt(definition) => definition,
                Def::Slot { slot, .. } => {
                    self.slots.insert(slot);
                    continue;
                }
                Def::Symbol { symbol, .. } => {
                    if let Some((anchor, _)) = module.symbols[symbol].variable().and_then(|it| it.anchor) {
                        let only = self.anchored.entry(anchor).or_insert(Some(symbol));
                        *only = only.filter(|&only| only == symbol);
                        self.needs_symbols |= matches!(data.op, Op::Asm(_) | Op::TargetBuiltin { .. });
                    }
                    continue;
                }
                _ => continue,
            };
            let is_folded = match data.op {
                Op::Branch | Op::Select | Op::Load(_) | Op::Store(_) | Op::FillMemory(_) => index == 0,
                Op::CopyMemory { .. } => index < 2,
                Op::Convert(Conversion::SignExtend) => func.ty(arg).mode.is_vector(),
                _ => is_short_circuit,
            };
            let uses = &mut self.values[arg];
            uses.count += 1;
            uses.as_value |= !is_folded;
            uses.depth = depth;
            uses.beyond_branches |= data.op == Op::Select || depth >= DEEPEST_CONDITION;
            uses.in_other_block |= func[definition].block != data.block;
            if let Op::Load(_) = func[definition].op {
                let wanted = wanted_extension(func, stmt, index, emitter);
                uses.extension = if matches!(data.op, Op::Convert(_)) {
                    wanted.or(uses.extension)
                } else {
                    uses.extension.or(wanted)
                };
            }
        }
    }
}

/// Whether a statement extends one of its arguments with sign or without, if either.
fn wanted_extension(func: &Function, stmt: Stmt, index: usize, emitter: &Emitter) -> Option<bool> {
    let passed = |param: &Param| (param.extension != Extension::None).then_some(param.extension == Extension::Sign);
    let ty = func.ty(func[stmt].args[index]);
    if !ty.is_int() || ty.bits() >= emitter.word_mode().bits() {
        return None;
    }
    match func[stmt].op {
        Op::Convert(Conversion::SignExtend) => Some(true),
        Op::Convert(Conversion::ZeroExtend) => Some(false),
        Op::Compare(comparison) if !comparison.is_equality() && !comparison.is_unsigned() => Some(true),
        Op::Compare(_) | Op::Switch(_) => Some(emitter.prefers_sign_extension(ty.mode)),
        Op::Call(call) => passed(func.calls[call].signature.params.get(index.checked_sub(1)?)?),
        Op::Return => passed(func.signature.results.get(index)?),
        _ => None,
    }
}
