//! Makes expression nodes, and works out their flags from those of their operands.

use cranelift_entity::EntityList;

use crate::c::builtins::Builtin;
use crate::c::sema::Checker;
use crate::c::tree::{DeclId, DeclKind, Expr, ExprFlags as Flags, ExprId, ExprKind, Storage};
use crate::c::types::{Size, Type};
use crate::diagnostics::{Diagnostic, Message, Warning, msg};
use crate::support::source::Location;

/// The most operators on a path through one expression.
const DEPTH_LIMIT: u16 = 20_000;

/// How far down an expression its extent in the source is traced.
const EXTENT_DEPTH: u32 = 8;

/// The flags that pass from an operand to the whole.
const INHERITED: Flags = Flags::SIDE_EFFECTS
    .union(Flags::HAS_LABEL)
    .union(NOT_CONSTANT)
    .union(Flags::NOT_EVALUABLE)
    .union(Flags::OVERFLOWED);

pub const NOT_CONSTANT: Flags = Flags::NOT_CONSTANT.union(Flags::NOT_INTEGER_CONSTANT);

impl Checker<'_> {
    pub fn node(&mut self, kind: ExprKind, ty: Type, location: Location) -> ExprId {
        let mut expr = Expr { kind, ty, location, flags: self.own_flags(kind, ty), depth: 0 };
        for operand in self.tree.operands(kind) {
            let operand = &self.tree[operand];
            expr.flags |= operand.flags & INHERITED;
            expr.depth = expr.depth.max(operand.depth + 1);
            if operand.ty.is_error() {
                expr.ty = Type::ERROR;
            }
        }
        if expr.depth > DEPTH_LIMIT {
            return self.fail(location, msg!("the expression is more than {0} operators deep", DEPTH_LIMIT));
        }
        if expr.ty.is_error() {
            (expr.kind, expr.depth) = (ExprKind::Error, 0);
        }
        self.tree.exprs.push(expr)
    }

    fn own_flags(&self, kind: ExprKind, ty: Type) -> Flags {
        use ExprKind::*;
        let flags = match kind {
            Load(place) if self.ty(place).is_volatile() || self.ty(place).is_atomic() => {
                Flags::SIDE_EFFECTS | NOT_CONSTANT
            }
            Load(_) | Old => NOT_CONSTANT,
            Assign { .. } | Modify { .. } | Call { .. } | Statements { .. } => Flags::SIDE_EFFECTS | NOT_CONSTANT,
            Builtin { builtin, .. } if !builtin.is_pure() => Flags::SIDE_EFFECTS | NOT_CONSTANT,
            Decl(_) | CompoundLiteral(_) | Builtin { .. } => Flags::NOT_INTEGER_CONSTANT,
            Comma(..) => Flags::NOT_EVALUABLE,
            _ => Flags::empty(),
        };
        if self.types().is_integer(ty) { flags } else { flags | Flags::NOT_INTEGER_CONSTANT }
    }

    pub fn erroneous(&mut self, location: Location) -> ExprId {
        self.node(ExprKind::Error, Type::ERROR, location)
    }

    /// Reports an error, and returns the expression that stands for it.
    pub fn fail(&mut self, location: Location, message: Message) -> ExprId {
        self.error(location, message);
        self.erroneous(location)
    }

    /// Like `fail`, with all from the first operand to the last underlined.
    pub fn fail_over(&mut self, operands: [ExprId; 2], location: Location, message: Message) -> ExprId {
        self.report_over(operands, Diagnostic::error(location, message));
        self.erroneous(location)
    }

    /// Warns about `expr`, which is underlined.
    pub fn warn_about(&mut self, flag: Warning, expr: ExprId, message: Message) {
        self.report_over([expr; 2], Diagnostic::warning(flag, self.location(expr), message));
    }

    pub fn report_over(&mut self, [first, last]: [ExprId; 2], diagnostic: Diagnostic) {
        if diagnostic.flag.is_none_or(|flag| self.diagnostics.is_enabled(flag)) {
            let (start, end) = (self.extent(first, EXTENT_DEPTH).0, self.extent(last, EXTENT_DEPTH).1);
            self.diagnostics.report(diagnostic.with_range(start, end));
        }
    }

    /// The first and last of the locations that an expression has in the file itself.
    fn extent(&self, expr: ExprId, depth: u32) -> (Location, Location) {
        let own = self.sources.expansion_point(self.location(expr));
        let parts = self
            .tree
            .operands(self.tree[expr].kind)
            .filter(|_| depth > 0)
            .map(|operand| self.extent(operand, depth - 1));
        parts.fold((own, own), |whole, part| (whole.0.min(part.0), whole.1.max(part.1)))
    }

    pub fn is_error(&self, expr: ExprId) -> bool {
        self.ty(expr).is_error()
    }

    pub fn has(&self, expr: ExprId, flags: Flags) -> bool {
        self.tree[expr].flags.intersects(flags)
    }

    /// Sets flags on a node that nothing else refers to yet.
    pub fn flagged(&mut self, expr: ExprId, flags: Flags) -> ExprId {
        self.tree[expr].flags |= flags;
        expr
    }

    pub fn int(&mut self, value: i128, ty: Type, location: Location) -> ExprId {
        self.node(ExprKind::Int(self.types().wrap(ty, value)), ty, location)
    }

    pub fn int_value(&self, expr: ExprId) -> Option<i128> {
        if let ExprKind::Int(value) = self.tree[expr].kind { Some(value) } else { None }
    }

    pub fn float_value(&self, expr: ExprId) -> Option<u128> {
        if let ExprKind::Float(bits) = self.tree[expr].kind { Some(bits) } else { None }
    }

    /// Whether it is an arithmetic constant or an integer as a pointer.
    pub fn is_literal(&self, expr: ExprId) -> bool {
        match self.tree[expr].kind {
            ExprKind::Complex { real, imaginary } => self.is_literal(real) && self.is_literal(imaginary),
            kind => matches!(kind, ExprKind::Int(_) | ExprKind::Float(_)),
        }
    }

    /// The constant that an operation on `operands` folded to.
    pub fn folded(&mut self, constant: ExprKind, ty: Type, operands: &[ExprId], location: Location) -> ExprId {
        let flags = operands.iter().fold(Flags::empty(), |all, &operand| all | self.tree[operand].flags);
        let result = self.node(constant, ty, location);
        self.flagged(result, flags & INHERITED)
    }

    /// A copy of `expr` as a value of a type with the same representation.
    pub fn retyped(&mut self, expr: ExprId, ty: Type) -> ExprId {
        let old = self.tree[expr];
        self.tree.exprs.push(Expr { ty, flags: old.flags & INHERITED, ..old })
    }

    pub fn builtin(&mut self, builtin: Builtin, arguments: &[ExprId], ty: Type, location: Location) -> ExprId {
        let arguments = EntityList::from_slice(arguments, &mut self.tree.expr_lists);
        self.node(ExprKind::Builtin { builtin, arguments }, ty, location)
    }

    /// Evaluates each of `first`, then yields `last`.
    pub fn after(
        &mut self,
        first: impl IntoIterator<Item = ExprId, IntoIter: DoubleEndedIterator>,
        last: ExprId,
    ) -> ExprId {
        let (ty, location) = (self.ty(last), self.location(last));
        first.into_iter().rfold(last, |rest, expr| self.node(ExprKind::Comma(expr, rest), ty, location))
    }

    /// A new variable with no name.
    pub fn hidden_variable(&mut self, ty: Type, location: Location) -> DeclId {
        self.new_decl(DeclKind::Variable(Storage::Automatic), None, ty, location)
    }

    /// The place that a variable or function is.
    pub fn reference(&mut self, decl: DeclId, location: Location) -> ExprId {
        self.node(ExprKind::Decl(decl), self.tree[decl].ty, location)
    }

    pub fn load_variable(&mut self, decl: DeclId, location: Location) -> ExprId {
        let place = self.reference(decl, location);
        self.node(ExprKind::Load(place), self.types().main(self.ty(place)), location)
    }

    pub fn store_variable(&mut self, decl: DeclId, value: ExprId) -> ExprId {
        let place = self.reference(decl, self.location(value));
        self.node(ExprKind::Assign { place, value }, self.ty(value), self.location(value))
    }

    /// An expression for `value` that may be evaluated any number of times once `setup` has been.
    pub fn shared(&mut self, value: ExprId, setup: &mut Vec<ExprId>) -> ExprId {
        let Expr { ty, location, depth, .. } = self.tree[value];
        if self.is_literal(value) || depth <= 2 && !self.has(value, Flags::NOT_CONSTANT | Flags::SIDE_EFFECTS) {
            return value;
        }
        let variable = self.hidden_variable(ty, location);
        setup.push(self.store_variable(variable, value));
        let place = self.reference(variable, location);
        self.load(place)
    }

    /// The size of a type as a value of type `result`. As in GNU C, `void` and functions have size one.
    pub fn size_of(&mut self, ty: Type, result: Type, location: Location) -> ExprId {
        match self.types().size(ty) {
            Size::Fixed(size) => self.int(size.into(), result, location),
            Size::Unknown => self.int(1, result, location),
            Size::Variable(variable) => {
                let size = self.load_variable(variable, location);
                self.convert(size, result)
            }
        }
    }
}
