//! Expressions of the typed tree.
//!
//! An expression is a *place*, which names an object or function, or a *value*. Only `Load` turns one into
//! the other. A place's type has its qualifiers; a value's has none, and is never an array or function.
//! A *condition* is a value of integer or pointer type that is tested against zero.

use bitflags::bitflags;
use cranelift_entity::{EntityList, entity_impl};

use super::{DeclId, LabelId, StmtId, StringId, Tree};
use crate::c::builtins::Builtin;
use crate::c::types::{FieldId, Type};
use crate::support::source::Location;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ExprId(u32);
entity_impl!(ExprId, "expr");

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub location: Location,
    pub flags: ExprFlags,
    /// The height of the tree below, which the checker bounds so that walks may recurse.
    pub depth: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExprKind {
    /// Stands for an expression that was diagnosed.
    Error,

    /// A variable, parameter or function. A place.
    Decl(DeclId),
    /// A place of array type.
    String(StringId),
    /// A place: initializes this unnamed automatic variable, then names it.
    CompoundLiteral(DeclId),
    /// The place that a pointer points to.
    Deref(ExprId),
    /// A member of a structure or union. `base` is a place, or a value such as a call's result, and so is this.
    Member {
        base: ExprId,
        field: FieldId,
    },
    /// The part of the place `base` that starts `offset` bytes in (a `ptrdiff_t`): an element of an array or
    /// vector, a part of a complex number, or a member that follows one of variable size.
    /// `base` may also be a value, which then needs a temporary. A place.
    Element {
        base: ExprId,
        offset: ExprId,
    },

    /// A constant of integer, pointer or `nullptr_t` type, extended as the type's signedness says.
    Int(i128),
    /// A floating constant's bits, in its type's format.
    Float(u128),
    /// Reads a place. Reading a bit-field extends it; reading an `_Atomic` place is a sequentially consistent load.
    Load(ExprId),
    /// The address of a place, also for the decay of an array or function. An aggregate value needs a temporary.
    AddressOf(ExprId),
    LabelAddress(LabelId),
    /// Converts between integer, pointer and real floating types, between two complex types, or lane by lane between
    /// two vector types. The result is never `_Bool`, which comes from a comparison. A conversion to `void`
    /// evaluates its operand, a place or a value, and drops it.
    Convert(ExprId),
    /// The same bits in another type of the same size.
    Bitcast(ExprId),
    /// A vector with this value in every lane.
    Splat(ExprId),
    Complex {
        real: ExprId,
        imaginary: ExprId,
    },
    /// The operand has the result's type, except that of `RealPart` and `ImaginaryPart`.
    Unary(UnaryOp, ExprId),
    /// Both operands have the result's type, except that a scalar shift count has any integer type.
    Binary(BinaryOp, ExprId, ExprId),
    /// Both operands have one type. The result, of any integer type, is 1 or 0; for vectors each lane is -1 or 0.
    Compare(Comparison, ExprId, ExprId),
    /// A pointer plus a `ptrdiff_t` count of bytes.
    PointerAdd(ExprId, ExprId),
    /// `&&` of two conditions: 1 or 0.
    And(ExprId, ExprId),
    /// `||` of two conditions: 1 or 0.
    Or(ExprId, ExprId),
    /// Both arms have the result's type.
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// Evaluates and drops the first, then yields the second, a place or a value.
    Comma(ExprId, ExprId),
    /// Stores a value of the place's type, and yields what the place then holds (a bit-field truncates it).
    Assign {
        place: ExprId,
        value: ExprId,
    },
    /// `+=`, `++` and their kin: evaluates `place` once, reads it as `Old`, and stores `update`. Yields the old value
    /// if `postfix`, else what the place then holds. `update` has no side effects and no other `Modify`, so that for an
    /// `_Atomic` place it may be repeated in a compare-and-swap loop.
    Modify {
        place: ExprId,
        update: ExprId,
        postfix: bool,
    },
    /// The value that the enclosing `Modify` read.
    Old,
    /// `callee` is a pointer to a function: `AddressOf(Decl(f))` for a direct call. The arguments are converted.
    Call {
        callee: ExprId,
        arguments: EntityList<ExprId>,
    },
    Builtin {
        builtin: Builtin,
        arguments: EntityList<ExprId>,
    },
    /// `({ ... })`: runs the `StmtKind::Block`, evaluating `value` just before it leaves the block.
    Statements {
        block: StmtId,
        value: Option<ExprId>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    /// `~` of an integer or vector.
    Complement,
    /// `~` of a complex number.
    Conjugate,
    RealPart,
    ImaginaryPart,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// A signed division known to leave no remainder, from subtracting pointers.
    ExactDivide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    /// The rest compare floating values without raising an exception for a quiet NaN.
    Unordered,
    QuietLess,
    QuietLessEqual,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ExprFlags: u16 {
        /// Evaluating it stores, calls, or reads a volatile or atomic object.
        const SIDE_EFFECTS = 1;
        /// It holds a label, so it must be kept even where it is never evaluated.
        const HAS_LABEL = 1 << 1;
        /// An operand is not allowed in an integer constant expression, though the whole may have folded.
        const NOT_INTEGER_CONSTANT = 1 << 2;
        /// An operand is not allowed in an arithmetic or address constant expression.
        const NOT_CONSTANT = 1 << 3;
        /// An operation is allowed in a constant expression only where it is not evaluated, such as a comma.
        const NOT_EVALUABLE = 1 << 4;
        /// Folding it overflowed a signed type.
        const OVERFLOWED = 1 << 5;
        /// A floating constant as written, which a cast may turn into an integer constant expression.
        const FLOAT_LITERAL = 1 << 6;
        /// It has the shape of a place, but C does not let it be assigned to or have its address taken.
        const NOT_LVALUE = 1 << 7;
        const PARENTHESIZED = 1 << 8;
        /// It is the result of a cast, even of one that changed nothing.
        const CAST = 1 << 9;
        /// A null pointer constant of type `void *`.
        const NULL_POINTER = 1 << 10;
        /// It was written with `!`.
        const NEGATION = 1 << 11;
        /// The answer of `__builtin_constant_p`: as the test of `?:`, it excuses the arm that it rejects.
        const CONSTANT_TEST = 1 << 12;
    }
}

impl Expr {
    pub fn has_side_effects(&self) -> bool {
        self.flags.contains(ExprFlags::SIDE_EFFECTS)
    }
}

impl Tree {
    /// The operands of an expression, not counting those inside statements and initializers.
    pub fn operands(&self, kind: ExprKind) -> impl Iterator<Item = ExprId> {
        use ExprKind::*;
        let fixed = match kind {
            Error
            | Decl(_)
            | String(_)
            | CompoundLiteral(_)
            | Int(_)
            | Float(_)
            | LabelAddress(_)
            | Old
            | Builtin { .. } => [None; 3],
            Deref(only)
            | Member { base: only, .. }
            | Load(only)
            | AddressOf(only)
            | Convert(only)
            | Bitcast(only)
            | Splat(only)
            | Unary(_, only)
            | Call { callee: only, .. } => [Some(only), None, None],
            Element { base: first, offset: second }
            | Complex { real: first, imaginary: second }
            | Binary(_, first, second)
            | Compare(_, first, second)
            | PointerAdd(first, second)
            | And(first, second)
            | Or(first, second)
            | Comma(first, second)
            | Assign { place: first, value: second }
            | Modify { place: first, update: second, .. } => [Some(first), Some(second), None],
            Conditional { condition, then, otherwise } => [Some(condition), Some(then), Some(otherwise)],
            Statements { value, .. } => [value, None, None],
        };
        let arguments = match kind {
            Call { arguments, .. } | Builtin { arguments, .. } => self.list(arguments),
            _ => &[],
        };
        fixed.into_iter().flatten().chain(arguments.iter().copied())
    }

    pub fn is_place(&self, expr: ExprId) -> bool {
        use ExprKind::*;
        match self[expr].kind {
            Decl(_) | String(_) | CompoundLiteral(_) | Deref(_) | Element { .. } => true,
            Member { base: inner, .. } | Comma(_, inner) => self.is_place(inner),
            _ => false,
        }
    }
}
