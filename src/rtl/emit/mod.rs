//! Emitting RTL: turns "add these two values" or "branch if less" into insns that the machine description has.
//!
//! Expand, the description's fragments, splits and passes all collect insns in an `Emitter`, and then put the sequence
//! into the graph. Each operation first asks for the pattern of its standard name (`adddi3`, `cbranchsf4`). Failing that,
//! it tries a wider mode, then words, then other operations, and last a call of libgcc.
//!
//! A *value* here is a pseudo, a `subreg` of one, a constant, an address, or a group of words (see `parts`). Each result is in
//! a fresh pseudo, so straight-line sequences are in SSA form.
//!
//! Invariant: the bits of a register above its mode are undefined. Whoever needs them asks for `convert`.

mod addresses;
mod arithmetic;
mod atomics;
mod bits;
mod blocks;
mod calls;
mod checked;
mod compute;
mod conditions;
mod conversions;
mod divide;
mod floats;
mod graph;
mod memo;
mod memory;
mod moves;
mod multiply;
mod multiword;
mod parts;
mod selects;
mod standard;

pub use calls::CallRequest;
pub use compute::Computer;
pub use conditions::Condition;
pub use graph::Exit;
pub use standard::{Input, operation_name, operation_pattern, standard_pattern};

use super::{Code, Function, InsnData, InsnKind, Rtx};
use crate::gimple::{Label, Symbol};
use crate::md::Machine;
use crate::support::Name;
use crate::support::mode::Mode;
use crate::support::origin::Origin;
use crate::target::Target;

#[derive(Clone)]
pub enum Emitted {
    Insn(InsnData),
    /// The place of a `code_label`.
    Label(Rtx),
    /// How likely the conditional jump just before is to be taken.
    Odds(f32),
    /// The labels that the computed jump just before can reach, with their probabilities.
    Targets(Vec<(Rtx, f32)>),
    /// Control does not come here.
    Barrier,
}

pub struct Emitter<'a> {
    pub target: &'a dyn Target,
    pub func: &'a mut Function,
    /// Given to each new insn.
    pub origin: Origin,
    /// Truncating this undoes an expander that failed.
    pub sequence: Vec<Emitted>,
    /// Prefer short code to fast code.
    pub for_size: bool,
    /// For each label, by number, where it leads if that is outside the sequence.
    labels: Vec<Option<Exit>>,
    /// The frame offset of the space through which values pass from one kind of register to another.
    transfer_slot: Option<u64>,
    /// How many moves are waiting for the one that is being emitted.
    open_moves: u32,
    memo: memo::Memo,
}

/// The name in the assembly of a C label whose address is taken.
pub fn label_name(function: Symbol, label: Label) -> Name {
    format!(".LA{}_{}", function.as_u32(), label.as_u32()).into()
}

impl<'a> Emitter<'a> {
    pub fn new(target: &'a dyn Target, func: &'a mut Function, origin: Origin) -> Self {
        Self {
            target,
            func,
            origin,
            sequence: Vec::new(),
            for_size: false,
            labels: Vec::new(),
            transfer_slot: None,
            open_moves: 0,
            memo: memo::Memo::default(),
        }
    }

    pub fn machine(&self) -> &'a Machine {
        self.target.machine()
    }

    pub fn word_mode(&self) -> Mode {
        self.target.layout().word
    }

    pub fn pointer_mode(&self) -> Mode {
        self.target.layout().pointer
    }

    pub fn emit(&mut self, kind: InsnKind, pattern: Rtx) {
        self.sequence.push(Emitted::Insn(InsnData::new(kind, pattern, self.origin)));
    }

    /// The insn `destination = source`, just as it stands.
    pub fn emit_set(&mut self, destination: Rtx, source: Rtx) {
        let pattern = self.func.pool.set(destination, source);
        self.emit(InsnKind::Plain, pattern);
    }

    /// Emits a pattern that the target cannot do without.
    pub fn emit_named(&mut self, name: &str, operands: &[Rtx]) {
        let machine = self.machine();
        if !machine.named(name).is_some_and(|code| machine.generate(self, code, operands)) {
            machine.lacks(format_args!("'{name}'"));
        }
    }

    pub fn new_label(&mut self) -> Rtx {
        self.labels.push(None);
        self.func.pool.numbered(Code::CodeLabel, Mode::VOID, &[], self.labels.len() as u32 - 1)
    }

    pub fn place_label(&mut self, label: Rtx) {
        self.sequence.push(Emitted::Label(label));
    }

    pub fn jump(&mut self, label: Rtx) {
        let pool = &mut self.func.pool;
        let (pc, reference) = (pool.make(Code::Pc, Mode::VOID, &[]), pool.make(Code::LabelRef, Mode::VOID, &[label]));
        let pattern = pool.set(pc, reference);
        self.emit(InsnKind::Jump, pattern);
    }

    pub fn pseudo(&mut self, mode: Mode) -> Rtx {
        self.func.new_pseudo(mode)
    }

    pub fn int(&mut self, value: i64) -> Rtx {
        self.func.pool.int(value)
    }

    /// Runs `attempt`, and takes back what it emitted if it gives nothing.
    pub fn attempt<T>(&mut self, attempt: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.sequence.len();
        let result = attempt(self);
        if result.is_none() {
            self.sequence.truncate(start);
        }
        result
    }

    /// The cost of the insns that `trial` emits, which are then taken back. A simple insn is 4, or its length for size.
    pub fn cost_of(&mut self, trial: impl FnOnce(&mut Self)) -> u32 {
        const CALL_COST: u32 = 120;
        let (start, machine) = (self.sequence.len(), self.machine());
        let outgoing_bytes = self.func.frame.outgoing_bytes;
        trial(self);
        self.func.frame.outgoing_bytes = outgoing_bytes;
        let cost = |emitted| match emitted {
            Emitted::Insn(InsnData { kind: InsnKind::Call(_), .. }) if !self.for_size => CALL_COST,
            Emitted::Insn(insn) => machine.pattern_cost(self.func, insn.pattern, self.for_size).unwrap_or(0),
            _ => 0,
        };
        self.sequence.drain(start..).map(cost).sum()
    }

    /// The latest insn.
    fn last_insn(&mut self) -> Option<&mut InsnData> {
        self.sequence.iter_mut().rev().find_map(|it| if let Emitted::Insn(insn) = it { Some(insn) } else { None })
    }
}
