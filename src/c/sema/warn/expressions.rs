//! Warnings about the shape of an expression: precedence, values that are dropped, and tests that cannot vary.

use crate::c::sema::{Checker, Operand};
use crate::c::token::Punct;
use crate::c::tree::{AttributeFlags, DeclId, ExprFlags, ExprId, ExprKind};
use crate::diagnostics::{Warning, msg};
use crate::support::source::Location;

fn is_comparison(operator: Punct) -> bool {
    use Punct::*;
    matches!(operator, Less | Greater | LessEqual | GreaterEqual | EqualEqual | BangEqual)
}

/// Whether people often forget that `inner` binds tighter than `outer`.
fn is_confusable(outer: Punct, inner: Punct) -> bool {
    use Punct::*;
    match outer {
        ShiftLeft | ShiftRight => matches!(inner, Plus | Minus),
        Amp => matches!(inner, Plus | Minus) || is_comparison(inner),
        Caret => matches!(inner, Plus | Minus | Amp) || is_comparison(inner),
        Pipe => matches!(inner, Plus | Minus | Amp | Caret) || is_comparison(inner),
        PipePipe => inner == AmpAmp,
        _ => is_comparison(outer) && is_comparison(inner),
    }
}

impl Checker<'_> {
    pub fn warn_precedence(&mut self, operator: Punct, left: Operand, right: Operand, location: Location) {
        for operand in [left, right] {
            if let Some(inner) = operand.operator.filter(|&inner| is_confusable(operator, inner)) {
                let message =
                    msg!("suggest parentheses around '{0}' in operand of '{1}'", inner.spelling(), operator.spelling());
                self.warn_about(Warning::Parentheses, operand.expr, message);
            }
        }
        let is_negation = self.has(left.expr, ExprFlags::NEGATION) && !self.has(left.expr, ExprFlags::PARENTHESIZED);
        if is_negation && is_comparison(operator) && !self.is_truth_value(right.expr) {
            let is_double =
                matches!(self.tree[left.expr].kind, ExprKind::Compare(_, inner, _) if self.is_truth_value(inner));
            if !is_double && !self.is_literal(left.expr) {
                self.warning(
                    Warning::LogicalNotParentheses,
                    location,
                    msg!("logical not is only applied to the left hand side of comparison"),
                );
            }
        }
    }

    fn is_truth_value(&self, expr: ExprId) -> bool {
        self.types().is_bool(self.ty(expr))
            || matches!(
                self.tree[expr].kind,
                ExprKind::Compare(..) | ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Int(0)
            )
    }

    /// Checks an expression whose value is dropped, by a statement or as the left operand of a comma.
    pub fn warn_unused_value(&mut self, expr: ExprId, in_comma: bool) {
        let location = self.location(expr);
        let has_effect = match self.tree[expr].kind {
            ExprKind::Comma(_, last) => return self.warn_unused_value(last, in_comma),
            ExprKind::Call { callee, .. } if !self.has(expr, ExprFlags::CAST) => {
                return self.warn_unused_result(callee, expr);
            }
            ExprKind::Binary(..) | ExprKind::Compare(..) | ExprKind::Unary(..) | ExprKind::Deref(_) => {
                self.ty(expr).is_volatile()
            }
            _ => self.has(expr, ExprFlags::SIDE_EFFECTS) || self.ty(expr).is_volatile(),
        };
        // A macro may well yield a value that this one use does not need.
        if has_effect
            || location.is_in_macro()
            || self.is_error(expr)
            || self.types().is_void(self.ty(expr))
            || self.skipped
        {
            return;
        }
        let message = match self.has(expr, ExprFlags::SIDE_EFFECTS) {
            true => msg!("value computed is not used"),
            false if in_comma => msg!("left-hand operand of comma expression has no effect"),
            false => msg!("statement with no effect"),
        };
        self.warn_about(Warning::UnusedValue, expr, message);
    }

    fn warn_unused_result(&mut self, callee: ExprId, call: ExprId) {
        let (function, ty) = (self.called_function(callee), self.types().main(self.ty(call)));
        let wanted = AttributeFlags::WARN_UNUSED_RESULT | AttributeFlags::NODISCARD;
        let by_function = function.is_some_and(|function| self.tree[function].attributes.flags.intersects(wanted));
        if !self.types().is_void(ty)
            && (by_function || self.notes.tags.get(&ty).is_some_and(|tag| tag.flags.intersects(wanted)))
        {
            let name = self.text(function.and_then(|function| self.tree[function].name));
            self.warning(
                Warning::UnusedResult,
                self.location(call),
                msg!("ignoring return value of '{0}', which is declared to be needed", name),
            );
        }
    }

    /// The variable or function whose address `value` plainly is, unless that may be null or a macro wrote the test.
    fn nonnull_address(&self, value: ExprId, location: Location) -> Option<DeclId> {
        let ExprKind::AddressOf(place) = self.tree[value].kind else { return None };
        let ExprKind::Decl(decl) = self.tree[place].kind else { return None };
        let is_weak = self.tree[decl].attributes.flags.intersects(AttributeFlags::WEAK | AttributeFlags::WEAKREF);
        (!is_weak && !location.is_in_macro() && !self.has(value, ExprFlags::CAST | ExprFlags::PARENTHESIZED))
            .then_some(decl)
    }

    /// Checks a value whose truth is tested.
    pub fn warn_constant_address(&mut self, value: ExprId) {
        if let Some(decl) = self.nonnull_address(value, self.location(value)) {
            self.warning(
                Warning::Address,
                self.location(value),
                msg!("the address of '{0}' will always evaluate as 'true'", self.name_of(decl)),
            );
        }
    }

    pub fn warn_address_comparison(&mut self, left: ExprId, right: ExprId, is_equality: bool, location: Location) {
        for (one, other) in [(left, right), (right, left)] {
            let is_null = self.int_value(other) == Some(0);
            if let Some(decl) = self.nonnull_address(one, location).filter(|_| is_null && is_equality) {
                self.warning(
                    Warning::Address,
                    location,
                    msg!("the address of '{0}' will never be null", self.name_of(decl)),
                );
            } else if !is_null
                && !location.is_in_macro()
                && !self.has(one, ExprFlags::CAST)
                && self.literal_text(one).is_some()
            {
                return self.warning(
                    Warning::Address,
                    location,
                    msg!("comparison with string literal results in unspecified behavior"),
                );
            }
        }
    }

    /// Checks the converted arguments of a call against the attributes of what is called.
    pub fn warn_arguments(&mut self, callee: DeclId, arguments: &[ExprId], location: Location) {
        let (nonnull, format) = (self.tree[callee].attributes.nonnull, self.tree[callee].attributes.format);
        for (index, &argument) in arguments.iter().enumerate().take(32).filter(|(index, _)| nonnull >> index & 1 == 1) {
            if self.types().is_pointer(self.ty(argument)) && self.int_value(argument) == Some(0) && !self.skipped {
                self.warning(Warning::Nonnull, location, msg!("argument {0} null where non-null expected", index + 1));
            }
        }
        if let Some(format) = format.filter(|_| self.diagnostics.is_enabled(Warning::Format)) {
            self.warn_format(format, arguments);
        }
    }
}
