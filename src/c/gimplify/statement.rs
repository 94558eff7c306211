//! Statements. Code that cannot be reached is lowered like any other, since it may hold a label; its blocks are
//! removed when the function is complete.

use hashbrown::HashMap;

use super::{Lowering, Operand};
use crate::c::tree::{DeclId, ExprId, LabelId, Loop, StmtId, StmtKind, Switch};
use crate::gimple::{Case, Op, Value};
use crate::support::cfg::Block;

impl Lowering<'_, '_> {
    fn known_block(&self, label: LabelId) -> Option<Block> {
        self.unit.label_blocks[label].filter(|entry| entry.0 == self.func.symbol).map(|entry| entry.1)
    }

    pub(super) fn label_block(&mut self, label: LabelId) -> Block {
        let block = self.known_block(label).unwrap_or_else(|| self.func.add_block());
        self.unit.label_blocks[label] = Some((self.func.symbol, block));
        block
    }

    /// Starts the block of a `break` or `continue`, if anything jumps there.
    fn enter_if_used(&mut self, label: LabelId) {
        if let Some(block) = self.known_block(label) {
            self.enter(block);
        }
    }

    fn statement(&mut self, id: StmtId) {
        let statement = &self.tree[id];
        self.location = statement.location;
        let outer_temporaries = self.temporaries.len();
        match &statement.kind {
            StmtKind::Empty => {}
            StmtKind::Expr(expr) => self.discard(*expr),
            StmtKind::Declare(decl) => {
                self.declare(*decl);
                self.describe_variable(*decl);
            }
            StmtKind::Block { statements, leaves } => _ = self.scope(statements, None, leaves),
            StmtKind::If { condition, then, otherwise } => self.if_statement(*condition, *then, *otherwise),
            StmtKind::Loop(repetition) => self.loop_statement(repetition),
            StmtKind::Switch(switch) => self.switch(switch),
            StmtKind::Label(label) => {
                let block = self.label_block(*label);
                self.enter(block);
            }
            StmtKind::Goto { label, .. } if self.tree[*label].function != self.decl => self.nonlocal_goto(*label),
            StmtKind::Goto { label, leaves } => {
                self.leave_scopes(leaves);
                let block = self.label_block(*label);
                self.jump(block);
            }
            StmtKind::ComputedGoto(destination) => {
                let destination = self.scalar(*destination);
                let block = self.current_block();
                self.computed_gotos.push((block, destination));
                self.block = None;
            }
            StmtKind::Return { value, leaves } => self.return_statement(*value, leaves),
            StmtKind::Asm(asm) => self.asm(asm),
        }
        let temporaries = self.temporaries.split_off(outer_temporaries);
        self.end_lifetimes(temporaries);
    }

    fn end_lifetimes(&mut self, slots: Vec<Value>) {
        if self.block.is_some() {
            slots.into_iter().for_each(|slot| _ = self.emit_statement(Op::EndLifetime, &[slot], &[]));
        }
    }

    /// The variables of a function's outermost block last until it returns.
    pub(super) fn outermost_block(&mut self, id: StmtId) {
        let StmtKind::Block { statements, leaves } = &self.tree[id].kind else { return self.statement(id) };
        statements.iter().for_each(|&statement| self.statement(statement));
        self.leave_scopes(leaves);
    }

    pub(super) fn statement_expression(&mut self, id: StmtId, value: Option<ExprId>) -> Operand {
        let StmtKind::Block { statements, leaves } = &self.tree[id].kind else { unreachable!("'({{' opens a block") };
        self.scope(statements, value, leaves)
    }

    fn scope(&mut self, statements: &[StmtId], value: Option<ExprId>, leaves: &[DeclId]) -> Operand {
        let is_described = self.open_debug_scope(statements);
        let result = self.block(statements, value, leaves);
        if is_described {
            self.close_debug_scope();
        }
        result
    }

    fn block(&mut self, statements: &[StmtId], value: Option<ExprId>, leaves: &[DeclId]) -> Operand {
        let outer_slots = self.scoped_slots.len();
        statements.iter().for_each(|&statement| self.statement(statement));
        let mut result = value.map_or(Operand::Void, |value| self.value(value));
        if let Operand::Memory(place) = result {
            // The copy of an object of variable size would not outlive the freeing of the stack.
            if self.types.has_variable_size(place.ty) {
                self.scoped_slots.truncate(outer_slots);
                let cleanups = leaves.iter().filter_map(|&id| self.tree[id].attributes.cleanup).collect::<Vec<_>>();
                result = Operand::Memory(self.copy_to_temporary(result, place.ty));
                cleanups.into_iter().for_each(|cleanup| self.discard(cleanup));
                return result;
            }
            result = Operand::Memory(self.copy_to_temporary(result, place.ty));
        }
        self.leave_scopes(leaves);
        let slots = self.scoped_slots.split_off(outer_slots);
        self.end_lifetimes(slots);
        result
    }

    fn if_statement(&mut self, condition: ExprId, then: StmtId, otherwise: Option<StmtId>) {
        let (if_true, if_false) = (self.func.add_block(), self.func.add_block());
        self.branch_on(condition, if_true, if_false);
        self.enter(if_true);
        self.statement(then);
        let Some(otherwise) = otherwise else { return self.enter(if_false) };
        let done = self.block.is_some().then(|| self.func.add_block());
        done.inspect(|&done| self.jump(done));
        self.enter(if_false);
        self.statement(otherwise);
        done.inspect(|&done| self.enter(done));
    }

    fn loop_statement(&mut self, repetition: &Loop) {
        let top = self.func.add_block();
        self.enter(top);
        if let Some(condition) = repetition.condition.filter(|_| repetition.test_first) {
            let (body, done) = (self.func.add_block(), self.label_block(repetition.break_label));
            self.branch_on(condition, body, done);
            self.enter(body);
        }
        self.statement(repetition.body);
        self.enter_if_used(repetition.continue_label);
        if let Some(step) = repetition.step {
            self.location = self.tree[step].location;
            self.discard(step);
        }
        match repetition.condition.filter(|_| !repetition.test_first) {
            Some(condition) => {
                self.location = self.tree[condition].location;
                let done = self.label_block(repetition.break_label);
                self.branch_on(condition, top, done);
            }
            None => self.jump(top),
        }
        self.enter_if_used(repetition.break_label);
    }

    fn switch(&mut self, switch: &Switch) {
        let value = self.scalar(switch.value);
        let mode = self.func.ty(value).mode;
        let mut successors = vec![self.label_block(switch.default.unwrap_or(switch.break_label))];
        let mut numbers = HashMap::new();
        let mut cases = Vec::with_capacity(switch.cases.len());
        for case in &switch.cases {
            let successor = *numbers.entry(case.label).or_insert_with(|| {
                successors.push(self.label_block(case.label));
                successors.len() as u32 - 1
            });
            let (low, high) = (mode.signed(case.low as u128), mode.signed(case.high as u128));
            if low <= high {
                cases.push(Case { low, high, successor });
            } else {
                // GIMPLE reads cases as signed, so an unsigned range may wrap round.
                let largest = (mode.mask() >> 1) as i128;
                cases.extend([Case { low, high: largest, successor }, Case { low: !largest, high, successor }]);
            }
        }
        cases.sort_unstable_by_key(|case| case.low);
        match self.func.signed_constant(value) {
            None if !cases.is_empty() => {
                let table = self.func.switches.push(cases.into());
                self.terminate(Op::Switch(table), &[value], &successors);
            }
            known => {
                let case = known.and_then(|value| cases.iter().find(|case| (case.low..=case.high).contains(&value)));
                self.jump(successors[case.map_or(0, |case| case.successor as usize)]);
            }
        }
        self.statement(switch.body);
        self.enter_if_used(switch.break_label);
    }

    /// Leads all computed `goto`s through one block, so that edges grow with gotos plus labels and not their product.
    pub(super) fn dispatch_computed_gotos(&mut self) {
        let mut landings = Vec::new();
        for label in self.unit.addressed_labels.remove(&self.decl).unwrap_or_default() {
            let mut landing = self.label_block(label);
            if !self.computed_gotos.is_empty() {
                self.block = None;
                landing = self.terminate(Op::Goto, &[], &[landing]);
            }
            self.func[landing].label = Some(self.func.labels.push(()));
            landings.push(landing);
        }
        let (blocks, destinations): (Vec<_>, Vec<_>) = std::mem::take(&mut self.computed_gotos).into_iter().unzip();
        if blocks.is_empty() {
            return;
        }
        let dispatch = self.func.add_block();
        for block in blocks {
            self.block = Some(block);
            self.jump(dispatch);
        }
        self.block = Some(dispatch);
        if landings.is_empty() {
            self.terminate(Op::Unreachable, &[], &[]);
        } else {
            let destination = self.phi(&destinations);
            self.terminate(Op::IndirectGoto, &[destination], &landings);
        }
    }
}
