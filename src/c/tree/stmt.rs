//! Statements of the typed tree.
//!
//! Wherever control leaves the scope of a variable that has a `cleanup` function or a variable size, the statement
//! lists it in `leaves`, innermost first. Leaving runs the variable's cleanup, then frees it if its size is variable.

use cranelift_entity::entity_impl;

use super::{DeclId, ExprId};
use crate::c::token::Symbol;
use crate::support::source::Location;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StmtId(u32);
entity_impl!(StmtId, "stmt");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LabelId(u32);
entity_impl!(LabelId, "label");

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub location: Location,
}

#[derive(Debug)]
pub enum StmtKind {
    Empty,
    /// Evaluates a place or a value, and drops it.
    Expr(ExprId),
    /// Allocates an automatic variable if its size is variable, and runs its initializer. A jump may bypass this, and
    /// hidden variables have none. For a nested function, marks where its trampoline may be set up.
    Declare(DeclId),
    Block {
        statements: Vec<StmtId>,
        leaves: Vec<DeclId>,
    },
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    Loop(Loop),
    Switch(Box<Switch>),
    Label(LabelId),
    /// Also `break` and `continue`. From a nested function, the label may belong to an enclosing one.
    Goto {
        label: LabelId,
        leaves: Vec<DeclId>,
    },
    ComputedGoto(ExprId),
    /// `value` has the function's return type, which may be `void`. It is evaluated before leaving.
    Return {
        value: Option<ExprId>,
        leaves: Vec<DeclId>,
    },
    Asm(Box<Asm>),
}

/// `while`, `do` or `for`, whose first clause is a statement before this one.
#[derive(Debug)]
pub struct Loop {
    pub condition: Option<ExprId>,
    /// False for `do`.
    pub test_first: bool,
    pub body: StmtId,
    /// Stands after the body and before the step.
    pub continue_label: LabelId,
    pub step: Option<ExprId>,
    pub break_label: LabelId,
}

#[derive(Debug)]
pub struct Switch {
    /// A promoted integer.
    pub value: ExprId,
    /// Disjoint, and ascending in the order of `value`'s type.
    pub cases: Vec<Case>,
    pub default: Option<LabelId>,
    pub body: StmtId,
    pub break_label: LabelId,
}

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub low: i128,
    /// Inclusive.
    pub high: i128,
    pub label: LabelId,
}

#[derive(Debug)]
pub struct Label {
    /// `None` for the labels of `case`, `default`, `break` and `continue`.
    pub name: Option<Symbol>,
    pub location: Location,
    pub function: DeclId,
    pub defined: bool,
    pub used: bool,
    /// `&&label` names it.
    pub address_taken: bool,
}

#[derive(Debug)]
pub struct Asm {
    /// In extended `asm`, `%[name]` is already replaced by the operand's number, here and in the constraints.
    pub template: Vec<u8>,
    /// False for basic `asm`, in which `%` is an ordinary character.
    pub extended: bool,
    /// Also set where the language implies it: no outputs, or `asm goto`.
    pub volatile: bool,
    pub inline: bool,
    /// Places.
    pub outputs: Vec<AsmOperand>,
    /// Values. A constraint that wants memory finds its place under the `Load`.
    pub inputs: Vec<AsmOperand>,
    pub clobbers: Vec<String>,
    pub labels: Vec<LabelId>,
}

#[derive(Debug)]
pub struct AsmOperand {
    pub constraint: String,
    pub expr: ExprId,
}
