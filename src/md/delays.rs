//! `define_delay`: which instructions have a delay slot, and which may stand in it.
//!
//! Like the tests of reservations, these become hidden attributes: one that gives an instruction's kind of slot, and for
//! each kind one that says whether an instruction is eligible.

use super::description::Form;
use super::error::{Checked, fault};
use super::reservations::forms_named;
use super::sexpr::Node;
use super::{AttributeId, Machine};
use crate::diagnostics::{msg, translatable};
use crate::rtl::{Function, Insn};

/// The slot that one `define_delay` describes.
#[derive(Clone, Copy)]
pub struct DelaySlot {
    eligible: AttributeId,
}

#[derive(Default)]
pub struct Delays {
    /// An index into `slots`, or -1.
    kind: Option<AttributeId>,
    slots: Vec<DelaySlot>,
}

impl Machine {
    pub(super) fn define_delays(&mut self, forms: &[Form]) -> Checked<()> {
        let mut tests = Vec::new();
        for form in forms_named(forms, "define_delay") {
            let mut form = form?;
            let is_nil = |node: &Node| matches!(node.form(), Some(("nil", [])));
            let test = form.node(translatable!("a test"))?;
            let eligible = match form.vector(translatable!("a vector of tests"))? {
                [eligible, if_true, if_false] if is_nil(if_true) && is_nil(if_false) => eligible,
                _ => return Err(fault(form.location, msg!("only one slot that is never annulled is supported"))),
            };
            form.finish()?;
            let eligible = self.define_choice(&format!("delay slot {}", tests.len()), &[eligible]);
            self.delays.slots.extend(eligible.map(|eligible| DelaySlot { eligible }));
            tests.push(test);
        }
        self.delays.kind = self.define_choice("delay slot", &tests);
        Ok(())
    }

    pub fn has_delay_slots(&self) -> bool {
        self.delays.kind.is_some()
    }

    pub fn delay_slot(&self, func: &mut Function, insn: Insn) -> Option<DelaySlot> {
        self.choice_for(func, self.delays.kind?, insn).map(|index| self.delays.slots[index])
    }

    pub fn may_fill(&self, func: &mut Function, slot: DelaySlot, insn: Insn) -> bool {
        self.choice_for(func, slot.eligible, insn).is_some()
    }

    fn choice_for(&self, func: &mut Function, attribute: AttributeId, insn: Insn) -> Option<usize> {
        let code = self.recognize_insn(func, insn)?;
        usize::try_from(self.attribute(func, attribute, code, func[insn].pattern)).ok()
    }
}
