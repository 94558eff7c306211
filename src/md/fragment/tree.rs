//! The compiled form of a fragment: a typed tree with names resolved, conversions spelled out and constants folded.
//!
//! Every value fits one `i64`, so the tree needs no types when it runs. Zero is the null `rtx`, `VOIDmode`,
//! `UNKNOWN` and the empty string.

use std::fmt;
use std::sync::Arc;

use crate::md::attributes::AttributeId;
use crate::md::constraints::ConstraintId;
use crate::md::predicates::PredicateId;
use crate::rtl::{Code, InsnCode};
use crate::support::source::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    pub bits: u8,
    pub unsigned: bool,
}

impl Integer {
    pub const INT: Self = Self { bits: 32, unsigned: false };
    pub const UNSIGNED: Self = Self { bits: 32, unsigned: true };
    pub const LONG: Self = Self { bits: 64, unsigned: false };
    pub const UNSIGNED_LONG: Self = Self { bits: 64, unsigned: true };

    /// `value` converted to this type.
    pub fn wrap(self, value: i64) -> i64 {
        let unused = 64 - self.bits;
        if self.unsigned { ((value << unused) as u64 >> unused) as i64 } else { value << unused >> unused }
    }

    pub fn promoted(self) -> Self {
        if self.bits < 32 { Self::INT } else { self }
    }

    /// C's usual arithmetic conversions.
    pub fn common(self, other: Self) -> Self {
        std::cmp::max_by_key(self.promoted(), other.promoted(), |integer| (integer.bits, integer.unsigned))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Void,
    Bool,
    Integer(Integer),
    Rtx,
    RtxVector,
    Mode,
    Code,
    String,
    Array(&'static Type),
}

impl Type {
    pub const INT: Self = Self::Integer(Integer::INT);
    pub const LONG: Self = Self::Integer(Integer::LONG);
    pub const OPERANDS: Self = Self::Array(&Self::Rtx);

    pub fn integer(self) -> Option<Integer> {
        match self {
            Self::Bool => Some(Integer { bits: 1, unsigned: true }),
            Self::Integer(integer) => Some(integer),
            _ => None,
        }
    }

    /// The type of an array of these, where the language has one.
    pub fn array(self) -> Option<Self> {
        const ELEMENTS: &[Type] = &[
            Type::Bool,
            Type::INT,
            Type::LONG,
            Type::Integer(Integer::UNSIGNED),
            Type::Integer(Integer::UNSIGNED_LONG),
            Type::Rtx,
            Type::Mode,
            Type::Code,
            Type::String,
        ];
        ELEMENTS.iter().find(|element| **element == self).map(Self::Array)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => out.write_str("void"),
            Self::Bool => out.write_str("bool"),
            Self::Integer(Integer { bits, unsigned }) => {
                let name = ["char", "short", "int", "long"][bits.ilog2() as usize - 3];
                write!(out, "{}{name}", if *unsigned { "unsigned " } else { "" })
            }
            Self::Rtx => out.write_str("rtx"),
            Self::RtxVector => out.write_str("rtvec"),
            Self::Mode => out.write_str("machine_mode"),
            Self::Code => out.write_str("rtx_code"),
            Self::String => out.write_str("const char *"),
            Self::Array(element) => write!(out, "{element}[]"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Minimum,
    Maximum,
}

impl Operator {
    /// `None` where C leaves the result undefined: a division by zero, or a shift out of range.
    pub fn apply(self, integer: Integer, left: i64, right: i64) -> Option<i64> {
        let widen = |value: i64| if integer.unsigned { i128::from(value as u64) } else { i128::from(value) };
        let (left, right) = (widen(left), widen(right));
        let count = || u8::try_from(right).ok().filter(|&count| count < integer.bits);
        let result = match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide => left.checked_div(right)?,
            Self::Remainder => left.checked_rem(right)?,
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::ShiftLeft => left << count()?,
            Self::ShiftRight => left >> count()?,
            Self::Equal => (left == right).into(),
            Self::NotEqual => (left != right).into(),
            Self::Less => (left < right).into(),
            Self::LessOrEqual => (left <= right).into(),
            Self::Greater => (left > right).into(),
            Self::GreaterOrEqual => (left >= right).into(),
            Self::Minimum => left.min(right),
            Self::Maximum => left.max(right),
        };
        Some(integer.wrap(result as i64))
    }

    pub fn is_comparison(self) -> bool {
        use Operator::*;
        matches!(self, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
    }
}

/// An index into the variables of the running fragment.
pub type Slot = u32;

#[derive(Clone, Debug)]
pub enum Expression {
    Constant(i64),
    String(Arc<str>),
    Local(Slot),
    /// An array and an index.
    Element(Box<[Expression; 2]>, Location),
    /// The array whose elements are the slots from `first` on.
    Array {
        first: Slot,
        length: u32,
    },
    /// Stores the second in the first, which is a `Local` or an `Element`.
    Assign(Box<[Expression; 2]>),
    Binary(Operator, Integer, Box<[Expression; 2]>, Location),
    Convert(Integer, Box<Expression>),
    /// Also stands for `&&` and `||`.
    Conditional(Box<[Expression; 3]>),
    Sequence(Box<[Expression; 2]>),
    Call(Callee, Box<[Expression]>, Location),
}

#[derive(Clone, Debug)]
pub enum Callee {
    /// An index into the machine's natives.
    Native(u32),
    /// An index into the machine's `define_function`s.
    Function(u32),
    Predicate(PredicateId),
    Constraint(ConstraintId),
    Attribute(AttributeId),
    /// `gen_<pattern>`
    Generate(InsnCode),
    /// `gen_<pattern>` of a pattern that these options leave out; calling it is an error.
    Unavailable(Arc<str>),
    /// `gen_rtx_<CODE> (mode, operands…)` of an operation.
    Operation(Code),
    /// `gen_rtvec`, without its count.
    Vector,
    Format,
}

impl Expression {
    pub fn constant(&self) -> Option<i64> {
        match self {
            Self::Constant(value) => Some(*value),
            _ => None,
        }
    }

    pub fn binary(operator: Operator, integer: Integer, left: Self, right: Self, location: Location) -> Self {
        let folded = left.constant().zip(right.constant()).and_then(|(a, b)| operator.apply(integer, a, b));
        folded.map_or_else(|| Self::Binary(operator, integer, Box::new([left, right]), location), Self::Constant)
    }

    pub fn compare(operator: Operator, left: Self, right: i64) -> Self {
        Self::binary(operator, Integer::LONG, left, Self::Constant(right), Location::UNKNOWN)
    }

    pub fn conditional(test: Self, then: Self, otherwise: Self) -> Self {
        match test.constant() {
            Some(0) => otherwise,
            Some(_) => then,
            None => Self::Conditional(Box::new([test, then, otherwise])),
        }
    }

    /// `self && other`, of truth values.
    pub fn and(self, other: Self) -> Self {
        match other.constant() {
            Some(1) => self,
            _ => Self::conditional(self, other, Self::Constant(0)),
        }
    }

    /// `self || other`, of truth values.
    pub fn or(self, other: Self) -> Self {
        match other.constant() {
            Some(0) => self,
            _ => Self::conditional(self, Self::Constant(1), other),
        }
    }

    pub fn negated(self) -> Self {
        Self::compare(Operator::Equal, self, 0)
    }

    /// Whether a condition can never hold, such as `REG_P (x) && TARGET_ABSENT`.
    pub fn is_never_true(&self) -> bool {
        match self {
            Self::Conditional(parts) => parts[1].is_never_true() && parts[2].is_never_true(),
            _ => self.constant() == Some(0),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Statement {
    Evaluate(Expression),
    Block(Vec<Statement>),
    If(Expression, Box<[Statement; 2]>),
    Loop {
        test: Expression,
        tests_first: bool,
        step: Expression,
        body: Box<Statement>,
    },
    /// Each case gives the index of its first statement; `None` is `default`.
    Switch {
        value: Expression,
        cases: Vec<(Option<i64>, usize)>,
        body: Vec<Statement>,
    },
    Break,
    Continue,
    Return(Expression),
    Done,
    Fail,
}

/// A compiled fragment. Its parameters are its first slots.
#[derive(Clone, Debug)]
pub struct Fragment {
    pub body: Statement,
    pub slots: Slot,
    /// How deeply the tree nests, which bounds the stack that running it takes.
    pub height: u32,
    /// Whether running off the end is an error.
    pub returns_value: bool,
    pub location: Location,
}

impl Fragment {
    /// The expression, if the fragment is nothing more.
    pub fn expression(&self) -> Option<&Expression> {
        match &self.body {
            Statement::Return(expression) => Some(expression),
            _ => None,
        }
    }

    pub fn constant(&self) -> Option<i64> {
        self.expression()?.constant()
    }
}
