//! `switch`, `case` and `default`.

use std::collections::BTreeMap;

use super::jumps::Guard;
use crate::c::sema::Checker;
use crate::c::tree::{Case, ExprId, LabelId, StmtId, StmtKind, Switch};
use crate::c::types::Type;
use crate::diagnostics::{Diagnostic, msg};
use crate::support::source::Location;

pub struct OpenSwitch {
    value: ExprId,
    /// The type before promotion.
    written_type: Type,
    /// Keyed by the `rank` of their lowest value.
    cases: BTreeMap<i128, Case>,
    default: Option<LabelId>,
    break_label: LabelId,
    guard: Guard,
}

impl Checker<'_> {
    pub fn begin_switch(&mut self, expr: ExprId, location: Location) {
        let mut value = self.operand(expr);
        let written_type = self.ty(value);
        if !self.types().is_integer(written_type) && !written_type.is_error() {
            value = self.fail(self.location(expr), msg!("switch quantity not an integer"));
        }
        let (value, break_label) = (self.promote(value), self.new_label(None, location));
        let function = self.function();
        let guard = function.guards.current;
        function.breaks.push((break_label, guard));
        function.switches.push(OpenSwitch {
            value,
            written_type,
            cases: BTreeMap::new(),
            default: None,
            break_label,
            guard,
        });
    }

    /// `body` is missing after a syntax error.
    pub fn finish_switch(&mut self, body: Option<StmtId>, location: Location) -> Option<StmtId> {
        self.function().breaks.pop();
        let OpenSwitch { value, written_type, cases, default, break_label, .. } = self.function().switches.pop()?;
        let switch = Switch { value, cases: cases.into_values().collect(), default, body: body?, break_label };
        self.warn_switch(&switch, written_type, location);
        Some(self.statement(StmtKind::Switch(Box::new(switch)), location))
    }

    /// A label for the innermost switch, and the type of that switch's value.
    fn switch_label(&mut self, location: Location) -> (LabelId, Option<Type>) {
        let (label, function) = (self.new_label(None, location), self.function());
        let (here, Some(&OpenSwitch { value, guard, .. })) = (function.guards.current, function.switches.last()) else {
            self.error(location, msg!("'case' or 'default' label not within a switch statement"));
            return (label, None);
        };
        self.check_entry(guard, here, location);
        (label, Some(self.types().main(self.ty(value))))
    }

    fn report_clash(&mut self, error: Diagnostic, earlier: LabelId) {
        self.diagnostics.report(error.with_note(self.tree[earlier].location, msg!("previously used here")));
    }

    pub fn default_label(&mut self, location: Location) -> LabelId {
        let (label, _) = self.switch_label(location);
        if let Some(earlier) = self.function().switches.last_mut().and_then(|switch| switch.default.replace(label)) {
            self.report_clash(Diagnostic::error(location, msg!("multiple default labels in one switch")), earlier);
        }
        label
    }

    pub fn case_label(&mut self, low: ExprId, high: Option<ExprId>, location: Location) -> LabelId {
        let low = self.integer_constant(low, msg!("case label"));
        let high = high.map_or(low, |high| {
            self.pedantic(location, msg!("range expressions in switch statements are non-standard"));
            self.integer_constant(high, msg!("case label"))
        });
        let (label, ty) = self.switch_label(location);
        let (Some(low), Some(high), Some(ty)) = (low, high, ty.filter(|ty| !ty.is_error())) else { return label };
        let (low, high) = (self.types().wrap(ty, low), self.types().wrap(ty, high));
        // Orders values as their type does, even those of `unsigned __int128`.
        let bias = if self.types().is_signed(ty) { 0 } else { i128::MIN };
        let rank = |value: i128| value ^ bias;
        let Some(switch) = self.function().switches.last_mut().filter(|_| rank(low) <= rank(high)) else {
            self.warning(None, location, msg!("empty range specified"));
            return label;
        };
        match switch
            .cases
            .range(..=rank(high))
            .next_back()
            .map(|entry| *entry.1)
            .filter(|case| rank(case.high) >= rank(low))
        {
            Some(earlier) => {
                self.report_clash(Diagnostic::error(location, msg!("duplicate case value")), earlier.label)
            }
            None => drop(switch.cases.insert(rank(low), Case { low, high, label })),
        }
        label
    }
}
