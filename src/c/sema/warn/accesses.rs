//! The flow graph of a function's body, with only the reads and stores of variables that start without a value.
//!
//! Whatever names a variable without reading it, such as taking its address or assigning one member, counts as a store.

use cranelift_entity::SecondaryMap;
use hashbrown::{HashMap, HashSet};

use crate::c::builtins::Builtin;
use crate::c::sema::Checker;
use crate::c::tree::{
    AttributeFlags, Comparison, DeclId, DeclKind, Definition, ExprId, ExprKind, LabelId, Loop, StmtId, StmtKind,
    Storage, Switch, Tree,
};
use crate::c::types::TypeKind;
use crate::support::cfg::{Block, Cfg, Edge};
use crate::support::source::Location;

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Its declaration is passed, which leaves it without a value.
    Forget,
    Store,
    Read(Location),
}

#[derive(Default)]
pub struct Accesses {
    pub cfg: Cfg,
    /// Each with its variable's index in `variables`.
    pub in_block: SecondaryMap<Block, Vec<(usize, Access)>>,
    pub variables: Vec<DeclId>,
    /// Edges that the program may well know never to be taken.
    pub doubtful: HashSet<Edge>,
}

/// `None` if control or stores can come from elsewhere: from `longjmp`, a computed `goto` or a nested function.
pub fn collect(checker: &Checker, body: StmtId) -> Option<Accesses> {
    let (graph, indexes, labels) = Default::default();
    let mut walk = Walk { checker, tree: &checker.tree, graph, indexes, labels, current: Cfg::ENTRY };
    walk.statement(body).map(|()| walk.graph)
}

struct Walk<'c, 'a> {
    checker: &'c Checker<'a>,
    tree: &'c Tree,
    graph: Accesses,
    indexes: HashMap<DeclId, usize>,
    labels: HashMap<LabelId, Block>,
    current: Block,
}

impl Walk<'_, '_> {
    fn blocks<const N: usize>(&mut self) -> [Block; N] {
        std::array::from_fn(|_| self.graph.cfg.add_block())
    }

    fn label(&mut self, label: LabelId) -> Block {
        *self.labels.entry(label).or_insert_with(|| self.graph.cfg.add_block())
    }

    fn link(&mut self, target: Block) -> Edge {
        self.graph.cfg.add_edge(self.current, target, 1.0)
    }

    /// Leaves for `target`, and goes on with the code of `next`.
    fn jump(&mut self, target: Block, next: Block) {
        self.link(target);
        self.current = next;
    }

    fn enter(&mut self, block: Block) {
        self.jump(block, block);
    }

    fn stop(&mut self) {
        [self.current] = self.blocks();
    }

    fn record(&mut self, decl: DeclId, access: Access) {
        if let Some(&index) = self.indexes.get(&decl) {
            self.graph.in_block[self.current].push((index, access));
        }
    }

    fn statement(&mut self, statement: StmtId) -> Option<()> {
        let tree = self.tree;
        match &tree[statement].kind {
            StmtKind::Empty => {}
            &StmtKind::Expr(expr) => self.expression(expr)?,
            &StmtKind::Declare(decl) => self.declaration(decl)?,
            StmtKind::Block { statements, .. } => statements.iter().try_for_each(|&inner| self.statement(inner))?,
            &StmtKind::If { condition, then, otherwise } => {
                self.choice(condition, [Some(then), otherwise], |walk, arm| {
                    arm.map_or(Some(()), |arm| walk.statement(arm))
                })?;
            }
            StmtKind::Loop(whole) => self.repetition(whole)?,
            StmtKind::Switch(switch) => self.switch(switch)?,
            &StmtKind::Label(label) => {
                let block = self.label(label);
                self.enter(block);
            }
            &StmtKind::Goto { label, .. } => {
                let block = self.label(label);
                self.link(block);
                self.stop();
            }
            StmtKind::ComputedGoto(_) => return None,
            StmtKind::Return { value, .. } => {
                value.iter().try_for_each(|&value| self.expression(value))?;
                self.stop();
            }
            StmtKind::Asm(asm) => {
                for operand in asm.inputs.iter().chain(&asm.outputs) {
                    match tree[operand.expr].kind {
                        ExprKind::Load(place) if operand.constraint.contains('m') => self.expression(place)?,
                        _ => self.expression(operand.expr)?,
                    }
                }
                let targets: Vec<_> = asm.labels.iter().map(|&label| self.label(label)).collect();
                let [next] = self.blocks();
                for target in targets {
                    self.link(target);
                }
                self.enter(next);
            }
        }
        Some(())
    }

    fn declaration(&mut self, decl: DeclId) -> Option<()> {
        let tree = self.tree;
        let data = &tree[decl];
        let is_followed = data.kind == DeclKind::Variable(Storage::Automatic)
            && data.name.and(tree.types.fixed_size(data.ty)).is_some_and(|size| size > 0)
            && data.attributes.asm_name.is_none()
            && !data.ty.is_volatile();
        if !is_followed {
            return if data.kind == DeclKind::Function { None } else { self.initializer(decl) };
        }
        let (index, block) = (self.graph.variables.len(), self.current);
        self.graph.variables.push(decl);
        self.indexes.insert(decl, index);
        self.record(decl, Access::Forget);
        let Definition::Automatic(initializer) = &data.definition else { return Some(()) };
        // `int x = x;` is how people say that they know better.
        let is_itself = |value: ExprId| matches!(tree[value].kind, ExprKind::Load(place) if tree[place].kind == ExprKind::Decl(decl));
        let start = self.graph.in_block[block].len();
        if !initializer.entries.iter().any(|entry| is_itself(entry.value)) {
            self.initializer(decl)?;
        }
        // Most variables have an initializer that reads nothing of interest, and need not be followed.
        if self.current == block && self.graph.in_block[block][start..].iter().all(|access| access.0 < index) {
            self.graph.in_block[block].remove(start - 1);
            self.graph.variables.pop();
            self.indexes.remove(&decl);
        }
        self.record(decl, Access::Store);
        Some(())
    }

    fn initializer(&mut self, decl: DeclId) -> Option<()> {
        let tree = self.tree;
        let Definition::Automatic(initializer) = &tree[decl].definition else { return Some(()) };
        let values = initializer.entries.iter().map(|entry| entry.value);
        initializer.setup.iter().copied().chain(values).try_for_each(|value| self.expression(value))
    }

    fn choice<T>(&mut self, condition: ExprId, arms: [T; 2], arm: impl Fn(&mut Self, T) -> Option<()>) -> Option<()> {
        let [then, otherwise, end] = self.blocks();
        self.branch(condition, then, otherwise)?;
        for (block, code) in [then, otherwise].into_iter().zip(arms) {
            self.current = block;
            arm(self, code)?;
            self.enter(end);
        }
        Some(())
    }

    /// Ends the current block.
    fn branch(&mut self, condition: ExprId, then: Block, otherwise: Block) -> Option<()> {
        let (tree, truth) = (self.tree, self.checker.known_truth(condition));
        match tree[condition].kind {
            kind @ (ExprKind::And(first, second) | ExprKind::Or(first, second)) => {
                let [middle] = self.blocks();
                let (holds, fails) =
                    if matches!(kind, ExprKind::And(..)) { (middle, otherwise) } else { (then, middle) };
                self.branch(first, holds, fails)?;
                self.current = middle;
                self.branch(second, then, otherwise)
            }
            ExprKind::Compare(comparison, inner, zero)
                if tree[zero].kind == ExprKind::Int(0) && comparison == Comparison::Equal =>
            {
                self.branch(inner, otherwise, then)
            }
            ExprKind::Compare(Comparison::NotEqual, inner, zero) if tree[zero].kind == ExprKind::Int(0) => {
                self.branch(inner, then, otherwise)
            }
            ExprKind::Convert(inner) => self.branch(inner, then, otherwise),
            ExprKind::Builtin { builtin: Builtin::Expect, arguments } => {
                self.branch(tree.list(arguments)[0], then, otherwise)
            }
            ExprKind::Comma(first, second) => {
                self.expression(first)?;
                self.branch(second, then, otherwise)
            }
            ExprKind::Conditional { condition, then: first, otherwise: second } => {
                let blocks = self.blocks::<2>();
                self.branch(condition, blocks[0], blocks[1])?;
                blocks.into_iter().zip([first, second]).try_for_each(|(block, arm)| {
                    self.current = block;
                    self.branch(arm, then, otherwise)
                })
            }
            _ => {
                self.expression(condition)?;
                for (target, value) in [(then, true), (otherwise, false)] {
                    if truth != Some(!value) {
                        self.link(target);
                    }
                }
                Some(())
            }
        }
    }

    fn repetition(&mut self, whole: &Loop) -> Option<()> {
        let ([test, body, nowhere], next, end) =
            (self.blocks(), self.label(whole.continue_label), self.label(whole.break_label));
        self.jump(if whole.test_first { test } else { body }, body);
        self.statement(whole.body)?;
        self.enter(next);
        whole.step.iter().try_for_each(|&step| self.expression(step))?;
        self.enter(test);
        match whole.condition.filter(|&condition| self.checker.known_truth(condition) != Some(true)) {
            Some(condition) => self.branch(condition, body, end)?,
            // What follows an endless loop is not sure to be reached.
            None => {
                self.link(body);
                self.link(nowhere);
            }
        }
        self.current = end;
        Some(())
    }

    fn switch(&mut self, switch: &Switch) -> Option<()> {
        self.expression(switch.value)?;
        let known = self.checker.int_value(switch.value);
        let cases =
            switch.cases.iter().filter(|case| known.is_none_or(|value| (case.low..=case.high).contains(&value)));
        let targets: Vec<_> = cases.map(|case| self.label(case.label)).collect();
        if known.is_none() || targets.is_empty() {
            let default = self.label(switch.default.unwrap_or(switch.break_label));
            let edge = self.link(default);
            // The cases may cover all that an enumeration or a calculation can yield.
            let is_arbitrary = matches!(self.tree[switch.value].kind, ExprKind::Load(place)
                if !matches!(self.tree.types.kind(self.tree[place].ty), TypeKind::Enum(_)));
            self.graph.doubtful.extend((switch.default.is_none() && !is_arbitrary).then_some(edge));
        }
        for target in targets {
            self.link(target);
        }
        self.stop();
        self.statement(switch.body)?;
        let end = self.label(switch.break_label);
        self.enter(end);
        Some(())
    }

    fn expression(&mut self, expr: ExprId) -> Option<()> {
        let tree = self.tree;
        match tree[expr].kind {
            ExprKind::Decl(decl) => self.record(decl, Access::Store),
            ExprKind::CompoundLiteral(decl) => self.initializer(decl)?,
            ExprKind::Load(place) => self.read(place)?,
            // `(void)x` marks a variable as used, and is no use of its value.
            ExprKind::Convert(inner) if tree.types.is_void(tree[expr].ty) && !tree[inner].has_side_effects() => {}
            ExprKind::Assign { place, value } => {
                [value, place].into_iter().try_for_each(|part| self.expression(part))?
            }
            ExprKind::Modify { place, update, .. } => {
                if matches!(tree[place].kind, ExprKind::Decl(_)) {
                    self.read(place)?
                } else {
                    self.expression(place)?
                }
                self.expression(update)?;
            }
            ExprKind::And(..) | ExprKind::Or(..) => self.choice(expr, [(); 2], |_, ()| Some(()))?,
            ExprKind::Conditional { condition, then, otherwise } => {
                self.choice(condition, [then, otherwise], Self::expression)?
            }
            ExprKind::Statements { block, value } => {
                self.statement(block)?;
                value.iter().try_for_each(|&value| self.expression(value))?;
            }
            ExprKind::Builtin { builtin: Builtin::ConstantP | Builtin::ObjectSize, .. } => {}
            ExprKind::Builtin { builtin: Builtin::Setjmp, .. } => return None,
            kind => {
                tree.operands(kind).try_for_each(|operand| self.expression(operand))?;
                if self.checker.never_returns(expr) {
                    self.stop();
                } else if self.checker.calls_with(expr, AttributeFlags::RETURNS_TWICE) {
                    return None;
                }
            }
        }
        Some(())
    }

    fn read(&mut self, mut place: ExprId) -> Option<()> {
        let location = self.tree[place].location;
        loop {
            place = match self.tree[place].kind {
                ExprKind::Member { base, .. } => base,
                ExprKind::Element { base, offset } => self.expression(offset).map(|()| base)?,
                ExprKind::Decl(decl) => {
                    self.record(decl, Access::Read(location));
                    return Some(());
                }
                _ => return self.expression(place),
            };
        }
    }
}
