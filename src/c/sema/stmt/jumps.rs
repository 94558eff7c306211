//! Labels and jumps: which are allowed, and which variables each leaves.
//!
//! A *guard* is a point after which the rest of a scope is special: it follows a declaration that must not be jumped
//! over or that needs cleaning up, or is inside a statement expression. Guards form a tree. A jump leaves the guards from
//! its own up to the one that it shares with its label, and enters those from there down to the label's.

use crate::c::attributes::Subjects;
use crate::c::sema::scope::{Entity, Space};
use crate::c::sema::{Attribute, Checker, Name};
use crate::c::token::Symbol;
use crate::c::tree::{AttributeFlags, DeclId, DeclKind, ExprId, ExprKind, Label, LabelId, StmtId, StmtKind, Storage};
use crate::c::types::Type;
use crate::diagnostics::{Diagnostic, Warning, msg};
use crate::support::source::Location;

/// One more than an index in `Guards::all`; zero is the function's entry. A guard is greater than its parent.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Guard(usize);

struct GuardData {
    parent: Guard,
    /// `None` for a statement expression.
    decl: Option<DeclId>,
    forbids_entry: bool,
    needs_leaving: bool,
}

#[derive(Default)]
pub struct Guards {
    all: Vec<GuardData>,
    pub current: Guard,
}

impl Guards {
    pub fn enter(&mut self, decl: Option<DeclId>, forbids_entry: bool, needs_leaving: bool) {
        self.all.push(GuardData { parent: self.current, decl, forbids_entry, needs_leaving });
        self.current = Guard(self.all.len());
    }

    /// The guards of `from` that `to` lacks, innermost first.
    fn between(&self, mut from: Guard, mut to: Guard) -> impl Iterator<Item = &GuardData> {
        std::iter::from_fn(move || {
            while to > from {
                to = self.all[to.0 - 1].parent;
            }
            let left = (from != to).then(|| &self.all[from.0 - 1])?;
            from = left.parent;
            Some(left)
        })
    }

    pub fn leaves(&self, from: Guard, to: Guard) -> Vec<DeclId> {
        self.between(from, to).filter(|guard| guard.needs_leaving).filter_map(|guard| guard.decl).collect()
    }
}

/// A jump to a named label, which may not be defined yet.
pub struct Jump {
    /// `None` for `asm goto`.
    statement: Option<StmtId>,
    label: LabelId,
    guard: Guard,
    location: Location,
}

impl Checker<'_> {
    /// Starts a guard for a local declaration that needs one.
    pub fn guard_declaration(&mut self, decl: DeclId) {
        let (data, types) = (&self.tree[decl], self.types());
        let is_allocated = data.kind == DeclKind::Variable(Storage::Automatic) && types.has_variable_size(data.ty);
        let (forbids_entry, needs_leaving) =
            (types.is_variably_modified(data.ty), is_allocated || data.attributes.cleanup.is_some());
        if let Some(function) = self.functions.last_mut().filter(|_| forbids_entry || needs_leaving) {
            function.guards.enter(Some(decl), forbids_entry, needs_leaving);
        }
    }

    /// What returning from here leaves.
    pub fn leave_all(&mut self) -> Vec<DeclId> {
        let guards = &self.function().guards;
        guards.leaves(guards.current, Guard::default())
    }

    pub(super) fn check_entry(&mut self, from: Guard, to: Guard, location: Location) {
        let barrier =
            self.function().guards.between(to, from).find(|guard| guard.forbids_entry).map(|guard| guard.decl);
        match barrier {
            None => {}
            Some(None) => self.error(location, msg!("jump into statement expression")),
            Some(Some(decl)) => {
                let error =
                    Diagnostic::error(location, msg!("jump into scope of identifier with variably modified type"));
                self.diagnostics
                    .report(error.with_note(self.tree[decl].location, msg!("'{0}' declared here", self.name_of(decl))));
            }
        }
    }

    pub(super) fn new_label(&mut self, name: Option<Symbol>, location: Location) -> LabelId {
        let function = self.function().decl;
        self.tree.labels.push(Label {
            name,
            location,
            function,
            defined: name.is_none(),
            used: false,
            address_taken: false,
        })
    }

    pub fn declare_local_label(&mut self, (name, location): Name) {
        if self.scopes.find_here(name, Space::Label).is_some() {
            self.error(location, msg!("duplicate label declaration '{0}'", self.text(name)));
        }
        let label = self.new_label(Some(name), location);
        self.scopes.bind((name, location), Entity::Label(label));
    }

    fn local_label(&self, name: Symbol) -> Option<LabelId> {
        if let Entity::Label(label) = self.scopes.find(name, Space::Label)?.entity { Some(label) } else { None }
    }

    fn function_label(&mut self, (name, location): Name) -> LabelId {
        let label = self.function().labels.get(&name).copied().unwrap_or_else(|| self.new_label(Some(name), location));
        self.function().labels.insert(name, label);
        label
    }

    fn use_label(&mut self, name: Name) -> LabelId {
        let label = self.local_label(name.0).unwrap_or_else(|| self.function_label(name));
        self.tree[label].used = true;
        label
    }

    pub fn define_label(&mut self, name: Name) -> LabelId {
        let local =
            self.local_label(name.0).filter(|&label| Some(self.tree[label].function) == self.current_function());
        let label = local.unwrap_or_else(|| self.function_label(name));
        if self.tree[label].defined {
            let error = Diagnostic::error(name.1, msg!("duplicate label '{0}'", self.text(name.0)));
            self.diagnostics.report(error.with_note(self.tree[label].location, msg!("previous definition is here")));
        }
        (self.tree[label].defined, self.tree[label].location) = (true, name.1);
        let function = self.function();
        function.label_guards.insert(label, function.guards.current);
        label
    }

    pub fn label_statement(&mut self, label: LabelId, attributes: &[Attribute], location: Location) -> StmtId {
        // GNU attributes after a label may belong to the empty statement that follows.
        let is_fallthrough =
            |attribute: &&Attribute| !attribute.standard && attribute.info.subjects == Subjects::STATEMENT;
        let resolved =
            self.resolve_attributes(attributes.iter().filter(|attribute| !is_fallthrough(attribute)), Subjects::LABEL);
        self.tree[label].used |= resolved.flags.contains(AttributeFlags::UNUSED);
        self.statement(StmtKind::Label(label), location)
    }

    pub fn label_address(&mut self, name: Name) -> ExprId {
        self.pedantic(name.1, msg!("taking the address of a label is non-standard"));
        if self.functions.is_empty() {
            return self.fail(name.1, msg!("label '{0}' referenced outside of any function", self.text(name.0)));
        }
        let label = self.use_label(name);
        self.tree[label].address_taken = true;
        self.node(ExprKind::LabelAddress(label), Type::VOID_POINTER, name.1)
    }

    /// The label of a jump from here, which is checked once the function is complete.
    pub(super) fn jump_target(&mut self, name: Name, statement: Option<StmtId>) -> LabelId {
        let label = self.use_label(name);

        let function = self.function();
        function.jumps.push(Jump { statement, label, guard: function.guards.current, location: name.1 });
        label
    }

    pub fn goto(&mut self, name: Name, location: Location) -> StmtId {
        let statement = self.statement(StmtKind::Empty, location);
        let label = self.jump_target(name, Some(statement));
        self.tree[statement].kind = StmtKind::Goto { label, leaves: Vec::new() };
        statement
    }

    pub fn computed_goto(&mut self, address: ExprId, location: Location) -> StmtId {
        self.pedantic(location, msg!("ISO C forbids 'goto *expr;'"));
        let address = self.operand(address);
        if !self.types().is_pointer(self.ty(address))
            && !self.is_error(address)
            && !self.is_null_pointer_constant(address)
        {
            self.error(location, msg!("computed goto must be pointer type"));
            return self.statement(StmtKind::Empty, location);
        }
        let address = self.convert(address, Type::VOID_POINTER);
        self.statement(StmtKind::ComputedGoto(address), location)
    }

    /// Returns the labels for `break` and `continue`.
    pub fn begin_loop(&mut self, location: Location) -> (LabelId, LabelId) {
        let (break_label, continue_label) = (self.new_label(None, location), self.new_label(None, location));
        let function = self.function();
        function.breaks.push((break_label, function.guards.current));
        function.continues.push((continue_label, function.guards.current));
        (break_label, continue_label)
    }

    pub fn finish_loop(&mut self) {
        self.function().breaks.pop();
        self.function().continues.pop();
    }

    pub fn break_or_continue(&mut self, is_break: bool, location: Location) -> StmtId {
        let function = self.function();
        let Some(&(label, guard)) = (if is_break { &function.breaks } else { &function.continues }).last() else {
            self.error(
                location,
                if is_break {
                    msg!("break statement not within loop or switch")
                } else {
                    msg!("continue statement not within a loop")
                },
            );
            return self.statement(StmtKind::Empty, location);
        };
        let leaves = function.guards.leaves(function.guards.current, guard);
        self.statement(StmtKind::Goto { label, leaves }, location)
    }

    /// Checks a named label whose scope has ended.
    pub(super) fn check_label(&mut self, label: LabelId) {
        let Label { name, location, defined, used, .. } = self.tree[label];
        if used && !defined {
            self.error(location, msg!("label '{0}' used but not defined", self.text(name)));
        } else if !used {
            self.warning(Warning::UnusedLabel, location, msg!("label '{0}' defined but not used", self.text(name)));
        }
    }

    /// Checks the jumps of a function that is complete, and fills in what they leave.
    pub fn resolve_jumps(&mut self) {
        for jump in std::mem::take(&mut self.function().jumps) {
            let Some(&guard) = self.function().label_guards.get(&jump.label) else { continue };
            self.check_entry(jump.guard, guard, jump.location);
            let left = self.function().guards.leaves(jump.guard, guard);
            if let Some(StmtKind::Goto { leaves, .. }) = jump.statement.map(|statement| &mut self.tree[statement].kind)
            {
                *leaves = left;
            }
        }
        let mut labels: Vec<_> = self.function().labels.values().copied().collect();
        labels.sort_unstable_by_key(|label| label.as_u32());
        labels.into_iter().for_each(|label| self.check_label(label));
    }
}
