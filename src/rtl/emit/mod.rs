//! Collects the insns that expanders, splits and passes emit, before they join a function's graph.

use super::{Code, Function, InsnData, InsnKind, Rtx};
use crate::support::mode::Mode;
use crate::support::origin::Origin;
use crate::target::Target;

#[derive(Clone)]
pub enum Emitted {
    Insn(InsnData),
    /// The place of a `code_label`.
    Label(Rtx),
}

pub struct Emitter<'a> {
    pub target: &'a dyn Target,
    pub func: &'a mut Function,
    /// Given to each new insn.
    pub origin: Origin,
    /// Truncating this undoes an expander that failed.
    pub sequence: Vec<Emitted>,
    labels: u32,
}

impl<'a> Emitter<'a> {
    pub fn new(target: &'a dyn Target, func: &'a mut Function, origin: Origin) -> Self {
        Self { target, func, origin, sequence: Vec::new(), labels: 0 }
    }

    pub fn emit(&mut self, kind: InsnKind, pattern: Rtx) {
        self.sequence.push(Emitted::Insn(InsnData::new(kind, pattern, self.origin)));
    }

    pub fn new_label(&mut self) -> Rtx {
        self.labels += 1;
        self.func.pool.numbered(Code::CodeLabel, Mode::VOID, &[], self.labels)
    }

    pub fn place_label(&mut self, label: Rtx) {
        self.sequence.push(Emitted::Label(label));
    }
}
