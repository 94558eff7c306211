//! The rules for statements.

mod asm;
mod jumps;
mod switch;

use hashbrown::HashMap;

pub use asm::{AsmSyntax, OperandSyntax};

use self::jumps::{Guard, Guards, Jump};
use self::switch::OpenSwitch;
use super::expr::Purpose;
use super::scope::{Entity, ScopeKind};
use super::{Attribute, Checker, Name};
use crate::c::attributes::Subjects;
use crate::c::token::Symbol;
use crate::c::tree::{
    AttributeFlags, DeclFlags, DeclId, DeclKind, ExprFlags, ExprId, ExprKind, LabelId, Linkage, Stmt, StmtId, StmtKind,
};
use crate::c::types::Type;
use crate::diagnostics::{Warning, msg};
use crate::options::Standard;
use crate::support::source::Location;

/// A function whose body is being read.
pub struct FunctionState {
    pub decl: DeclId,
    pub result: Type,
    pub parameters: Vec<DeclId>,
    /// The parameter names of an old-style definition.
    pub identifiers: Vec<Name>,
    /// `__func__`, once it is used.
    pub name_variable: Option<DeclId>,

    /// The empty statements that have the attribute `fallthrough`, in order.
    pub fallthroughs: Vec<StmtId>,
    labels: HashMap<Symbol, LabelId>,
    label_guards: HashMap<LabelId, Guard>,
    guards: Guards,
    jumps: Vec<Jump>,
    breaks: Vec<(LabelId, Guard)>,
    continues: Vec<(LabelId, Guard)>,
    switches: Vec<OpenSwitch>,
}

impl FunctionState {
    pub fn new(decl: DeclId, result: Type) -> Self {
        let (parameters, identifiers, fallthroughs, labels, label_guards) = Default::default();
        let (guards, jumps, breaks, continues, switches) = Default::default();
        Self {
            decl,
            result,
            parameters,
            identifiers,
            name_variable: None,
            fallthroughs,
            labels,
            label_guards,
            guards,
            jumps,
            breaks,
            continues,
            switches,
        }
    }
}

/// A block that is being read.
pub struct OpenBlock {
    guard: Guard,
    labels_defined: usize,
}

impl Checker<'_> {
    pub fn statement(&mut self, kind: StmtKind, location: Location) -> StmtId {
        self.tree.stmts.push(Stmt { kind, location })
    }

    /// One statement that runs `statements` and then leaves the variables `leaves`.
    pub fn sequence(&mut self, statements: Vec<StmtId>, leaves: Vec<DeclId>, location: Location) -> StmtId {
        match statements[..] {
            [only] if leaves.is_empty() && !matches!(self.tree[only].kind, StmtKind::Declare(_)) => only,
            _ => self.statement(StmtKind::Block { statements, leaves }, location),
        }
    }

    pub fn begin_block(&mut self) -> OpenBlock {
        self.scopes.push(ScopeKind::Block);
        let function = self.function();
        OpenBlock { guard: function.guards.current, labels_defined: function.label_guards.len() }
    }

    /// Closes the block's scope, and returns the variables that its end leaves.
    fn close_block(&mut self, block: &OpenBlock) -> Vec<DeclId> {
        self.close_scope();
        let guards = &mut self.function().guards;
        let leaves = guards.leaves(guards.current, block.guard);
        guards.current = block.guard;
        leaves
    }

    pub fn finish_block(&mut self, block: OpenBlock, statements: Vec<StmtId>, location: Location) -> StmtId {
        let leaves = self.close_block(&block);
        self.sequence(statements, leaves, location)
    }

    pub fn close_scope(&mut self) {
        for index in 0..self.scopes.current().len() {
            match self.scopes.current()[index].entity {
                Entity::Label(label) => self.check_label(label),
                Entity::Ordinary(decl, _) => {
                    let data = &self.tree[decl];
                    if data.kind == DeclKind::Function
                        && data.linkage == Linkage::None
                        && !data.flags.contains(DeclFlags::DEFINED)
                    {
                        self.error(
                            data.location,
                            msg!("nested function '{0}' declared but never defined", self.name_of(decl)),
                        );
                    }
                    self.warn_unused_local(decl);
                }
                Entity::Tag(_) => {}
            }
        }
        self.scopes.pop();
    }

    /// `None` outside a function.
    pub fn begin_statement_expression(&mut self, location: Location) -> Option<OpenBlock> {
        self.current_function().filter(|_| self.scopes.kind() == ScopeKind::Block)?;
        self.pedantic(location, msg!("ISO C forbids braced-groups within expressions"));
        let block = self.begin_block();
        self.function().guards.enter(None, true, false);
        Some(block)
    }

    pub fn finish_statement_expression(
        &mut self,
        open: OpenBlock,
        mut statements: Vec<StmtId>,
        location: Location,
    ) -> ExprId {
        let leaves = self.close_block(&open);
        let last = statements.iter().rposition(|&statement| !matches!(self.tree[statement].kind, StmtKind::Empty));
        let value = last.and_then(|index| {
            if let StmtKind::Expr(value) = self.tree[statements[index]].kind { Some(value) } else { None }
        });
        statements.truncate(last.filter(|_| value.is_some()).unwrap_or(statements.len()));
        let block = self.statement(StmtKind::Block { statements, leaves }, location);
        let expr = self.node(
            ExprKind::Statements { block, value },
            value.map_or(Type::VOID, |value| self.ty(value)),
            location,
        );
        let has_label = self.function().label_guards.len() > open.labels_defined;
        self.flagged(expr, if has_label { ExprFlags::HAS_LABEL } else { ExprFlags::empty() })
    }

    pub fn empty_statement(&mut self, attributes: &[Attribute], location: Location) -> StmtId {
        let statement = self.statement(StmtKind::Empty, location);
        if self.resolve_attributes(attributes, Subjects::STATEMENT).flags.contains(AttributeFlags::FALLTHROUGH) {
            if self.function().switches.is_empty() {
                self.error(location, msg!("invalid use of attribute 'fallthrough'"));
            }
            self.function().fallthroughs.push(statement);
        }
        statement
    }

    /// An expression that is evaluated for its effects.
    pub fn discarded(&mut self, expr: ExprId) -> ExprId {
        self.warn_unused_value(expr, false);
        self.value(expr)
    }

    /// If it `yields`, it gives a statement expression its value.
    pub fn expression_statement(&mut self, expr: ExprId, yields: bool, location: Location) -> StmtId {
        let value = if yields { self.value(expr) } else { self.discarded(expr) };
        self.statement(StmtKind::Expr(value), location)
    }

    /// The condition of an `if` or a loop.
    pub fn controlling_expression(&mut self, test: ExprId) -> ExprId {
        if matches!(self.tree[test].kind, ExprKind::Assign { .. })
            && !self.has(test, ExprFlags::PARENTHESIZED | ExprFlags::CAST)
        {
            self.warning(
                Warning::Parentheses,
                self.location(test),
                msg!("suggest parentheses around assignment used as truth value"),
            );
        }
        let value = self.scalar_operand(test);
        self.condition(value)
    }

    pub fn return_statement(&mut self, expr: Option<ExprId>, location: Location) -> StmtId {
        let (function, result) = (self.function().decl, self.function().result);
        if self.tree[function].attributes.flags.contains(AttributeFlags::NORETURN) {
            self.warning(None, location, msg!("function declared 'noreturn' has a 'return' statement"));
        }
        let value = match (expr, self.types().is_void(result)) {
            (None, is_void) => {
                let message = msg!("'return' with no value, in function returning non-void");
                match self.at_least(Standard::C99) {
                    _ if is_void || result.is_error() => {}
                    true => self.obsolete(Warning::ReturnMismatch, location, message),
                    false => self.warning(Warning::ReturnType, location, message),
                }
                None
            }
            (Some(expr), true) => {
                let value = self.value(expr);
                if self.types().is_void(self.ty(value)) {
                    self.pedantic(location, msg!("ISO C forbids 'return' with expression, in function returning void"));
                } else if !self.is_error(value) {
                    self.obsolete(
                        Warning::ReturnMismatch,
                        self.location(expr),
                        msg!("'return' with a value, in function returning void"),
                    );
                }
                Some(self.convert(value, Type::VOID))
            }
            (Some(expr), false) => {
                let value = self.convert_for(Purpose::Return, result, expr, self.location(expr));
                self.warn_returned_address(value);
                Some(value)
            }
        };
        let leaves = self.leave_all();
        self.statement(StmtKind::Return { value, leaves }, location)
    }
}
