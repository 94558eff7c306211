//! Warnings about control flow: falling off a function or into a case, and the cases that a switch lacks.
//!
//! One walk in source order tracks whether the current point can be reached. Named labels always can.

use hashbrown::HashSet;

use crate::c::builtins::Builtin;
use crate::c::sema::Checker;
use crate::c::tree::{AttributeFlags, ExprId, ExprKind, LabelId, StmtId, StmtKind, Switch};
use crate::c::types::{Type, TypeKind};
use crate::diagnostics::{Diagnostic, Warning, msg};
use crate::support::source::Location;

struct Flow<'c, 'a> {
    checker: &'c Checker<'a>,
    /// The empty statements with the attribute `fallthrough`.
    annotations: &'c [StmtId],
    reachable: bool,
    /// The statement that has just run, unless a label or an annotation came after it.
    latest: Option<Location>,
    /// An annotation that no label has followed yet.
    annotation: Option<Location>,
    /// A fall into the case labels just passed: the statement before them, and the first of them.
    fall: Option<(Location, Location)>,
    /// The labels for `break` and `continue` that a reachable jump names.
    reached: HashSet<LabelId>,
    found: Vec<Diagnostic>,
}

impl Flow<'_, '_> {
    fn statement(&mut self, statement: StmtId) {
        let (tree, location) = (&self.checker.tree, self.checker.tree[statement].location);
        match &tree[statement].kind {
            StmtKind::Block { statements, .. } => statements.iter().for_each(|&inner| self.statement(inner)),
            StmtKind::Empty
                if self.annotations.binary_search_by_key(&statement.as_u32(), |known| known.as_u32()).is_ok() =>
            {
                (self.latest, self.annotation) = (None, Some(location));
            }
            StmtKind::Empty => {}
            &StmtKind::Label(label) => {
                let before = self.latest.filter(|_| self.reachable && tree[label].name.is_none());
                self.fall =
                    self.fall.or(before.filter(|_| !self.is_commented(location)).map(|before| (before, location)));
                (self.reachable, self.latest, self.annotation) = (true, None, None);
            }
            kind => {
                // Falling into a case that only jumps away does no harm.
                let fall =
                    self.fall.take().filter(|_| !matches!(kind, StmtKind::Goto { .. } | StmtKind::Return { .. }));
                self.found.extend(fall.map(|(before, label)| {
                    Diagnostic::warning(Warning::ImplicitFallthrough, before, msg!("this statement may fall through"))
                        .with_note(label, msg!("here"))
                }));
                self.misplaced_annotation();
                self.latest = Some(location);
                self.action(kind, location);
            }
        }
    }

    fn misplaced_annotation(&mut self) {
        let message = || msg!("attribute 'fallthrough' not preceding a case label or default label");
        self.found.extend(self.annotation.take().map(|location| Diagnostic::pedwarn(None, location, message())));
    }

    /// Whether a comment just before a label says that the fall is meant.
    fn is_commented(&self, label: Location) -> bool {
        let before = self.checker.sources.text_before(label);
        let recent = String::from_utf8_lossy(&before[before.len().saturating_sub(400)..]).to_lowercase();
        let since_code = recent.rsplit_once(";\n").map_or(recent.as_str(), |split| split.1);
        label.is_in_macro() || since_code.replace([' ', '\t', '-'], "").replace("falls", "fall").contains("fallthr")
    }

    fn action(&mut self, kind: &StmtKind, location: Location) {
        let truth =
            |condition: Option<ExprId>| condition.map_or(Some(true), |condition| self.checker.known_truth(condition));
        match kind {
            &StmtKind::Expr(expr) => self.expression(expr),
            &StmtKind::If { condition, then, otherwise } => {
                let (entered, holds) = (self.reachable, truth(Some(condition)));
                (self.reachable, self.latest) = (entered && holds != Some(false), None);
                self.statement(then);
                let (first, annotation) =
                    (Some(location).filter(|_| self.reachable && self.annotation.is_none()), self.annotation.take());
                let first_ends = std::mem::replace(&mut self.reachable, entered && holds != Some(true));
                self.latest = Some(location);
                otherwise.into_iter().for_each(|otherwise| self.statement(otherwise));
                self.latest = first.or(self.latest.filter(|_| self.reachable)).and(Some(location));
                (self.reachable, self.annotation) = (self.reachable || first_ends, self.annotation.or(annotation));
            }
            StmtKind::Loop(whole) => {
                let (entered, holds) = (self.reachable, truth(whole.condition));
                self.latest = None;
                self.statement(whole.body);
                let tested =
                    self.reachable || self.reached.contains(&whole.continue_label) || entered && whole.test_first;
                self.reachable = tested && holds != Some(true) || self.reached.contains(&whole.break_label);
                if holds != Some(false) {
                    self.misplaced_annotation();
                }
                (self.latest, self.fall) = (Some(location).filter(|_| self.annotation.is_none()), None);
            }
            StmtKind::Switch(switch) => {
                let entered = std::mem::replace(&mut self.reachable, false);
                self.statement(switch.body);
                self.reachable |= entered && switch.default.is_none() && self.checker.int_value(switch.value).is_none()
                    || self.reached.contains(&switch.break_label);
                self.misplaced_annotation();
                (self.latest, self.fall) = (Some(location), None);
            }
            &StmtKind::Goto { label, .. } if std::mem::take(&mut self.reachable) => drop(self.reached.insert(label)),
            StmtKind::Return { .. } | StmtKind::ComputedGoto(_) => self.reachable = false,
            _ => {}
        }
    }

    /// Follows the operands that are sure to be evaluated.
    fn expression(&mut self, expr: ExprId) {
        let checker = self.checker;
        match checker.tree[expr].kind {
            _ if !checker.tree[expr].has_side_effects() => {}
            _ if checker.never_returns(expr) => self.reachable = false,
            ExprKind::Call { .. } => {}
            ExprKind::Statements { block, value } => {
                self.statement(block);
                value.into_iter().for_each(|value| self.expression(value));
            }
            ExprKind::Conditional { then, otherwise, .. } => {
                let entered = self.reachable;
                self.expression(then);
                let first_ends = std::mem::replace(&mut self.reachable, entered);
                self.expression(otherwise);
                self.reachable |= first_ends;
            }
            ExprKind::And(first, _) | ExprKind::Or(first, _) => self.expression(first),
            kind => checker.tree.operands(kind).for_each(|operand| self.expression(operand)),
        }
    }
}

impl Checker<'_> {
    /// Whether `expr` is a call of a function that is declared with this attribute.
    pub(super) fn calls_with(&self, expr: ExprId, attribute: AttributeFlags) -> bool {
        let ExprKind::Call { callee, .. } = self.tree[expr].kind else { return false };
        let pointer = || if let ExprKind::Load(place) = self.tree[callee].kind { self.root(place) } else { None };
        self.called_function(callee)
            .or_else(pointer)
            .is_some_and(|decl| self.tree[decl].attributes.flags.contains(attribute))
    }

    pub(super) fn never_returns(&self, expr: ExprId) -> bool {
        use Builtin::{Longjmp, Trap, Unreachable};
        matches!(self.tree[expr].kind, ExprKind::Builtin { builtin: Unreachable | Trap | Longjmp, .. })
            || self.calls_with(expr, AttributeFlags::NORETURN)
    }

    /// Checks the body of the current function. If it `may_end`, reaching the closing brace at `end` is fine.
    pub fn warn_control_flow(&mut self, body: StmtId, may_end: bool, end: Location) {
        let annotations = std::mem::take(&mut self.function().fallthroughs);
        let (function, result) = (self.function().decl, self.function().result);
        let flags = self.tree[function].attributes.flags;
        let is_wanted =
            [Warning::ReturnType, Warning::ImplicitFallthrough].iter().any(|&flag| self.diagnostics.is_enabled(flag));
        if !is_wanted && annotations.is_empty() && !flags.contains(AttributeFlags::NORETURN)
            || self.diagnostics.has_errors()
        {
            return;
        }
        let (reached, found) = Default::default();
        let mut flow = Flow {
            checker: self,
            annotations: &annotations,
            reachable: true,
            latest: None,
            annotation: None,
            fall: None,
            reached,
            found,
        };
        flow.statement(body);
        let (ends, found) = (flow.reachable && !may_end && !flags.contains(AttributeFlags::NAKED), flow.found);
        found.into_iter().for_each(|diagnostic| self.diagnostics.report(diagnostic));
        if ends && flags.contains(AttributeFlags::NORETURN) {
            self.warning(None, end, msg!("'noreturn' function does return"));
        } else if ends && !self.types().is_void(result) {
            self.warning(Warning::ReturnType, end, msg!("control reaches end of non-void function"));
        }
    }

    /// Checks the cases of a switch whose value was written with the type `ty`.
    pub fn warn_switch(&mut self, switch: &Switch, ty: Type, location: Location) {
        if switch.default.is_none() {
            self.warning(Warning::SwitchDefault, location, msg!("switch missing default case"));
        }
        let TypeKind::Enum(id) = self.types().kind(ty) else { return };
        if !(self.diagnostics.is_enabled(Warning::Switch) || self.diagnostics.is_enabled(Warning::SwitchEnum))
            || self.int_value(switch.value).is_some()
        {
            return;
        }
        let flag = if switch.default.is_none() && self.diagnostics.is_enabled(Warning::Switch) {
            Warning::Switch
        } else {
            Warning::SwitchEnum
        };
        let enumerators = self.types()[id].enumerators.clone();
        for &(name, value) in &enumerators {
            let is_handled = switch
                .cases
                .get(switch.cases.partition_point(|case| case.high < value))
                .is_some_and(|case| case.low <= value);
            let is_optional = self
                .lookup(name)
                .is_some_and(|(decl, _)| self.tree[decl].attributes.flags.contains(AttributeFlags::UNUSED));
            if !is_handled && !is_optional {
                self.warning(flag, location, msg!("enumeration value '{0}' not handled in switch", self.text(name)));
            }
        }
        let values: HashSet<_> = enumerators.iter().map(|enumerator| enumerator.1).collect();
        for case in switch.cases.iter().filter(|case| case.low == case.high && !values.contains(&case.low)) {
            let message = msg!("case value '{0}' not in enumerated type '{1}'", case.low, self.spell(ty));
            self.warning(Warning::Switch, self.tree[case.label].location, message);
        }
    }
}
