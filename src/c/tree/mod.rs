//! The typed tree: a checked translation unit, ready to be lowered.
//! For example, with `short *p`, `p[2] + 1` is `Add(Convert(Load(Deref(PointerAdd(Load(p), 4)))), 1)`.
//!
//! The checker leaves nothing implicit. Conversions and reads are nodes, pointer arithmetic is in bytes,
//! `break`, `continue` and `case` are labels, the sizes of variable-length types are hidden variables,
//! and initializers are lists of offsets and values. Constant operations are folded as they are built.
//!
//! Invariant: a unit that had no errors holds no `ExprKind::Error` that its functions or data can reach.
//! Not here: any rule of C, which is the checker's job.

mod decl;
mod expr;
mod stmt;

use std::ops::{Index, IndexMut};

use cranelift_entity::{EntityList, ListPool, PrimaryMap, entity_impl};

pub use decl::*;
pub use expr::*;
pub use stmt::*;

use super::types::Types;

/// A checked translation unit.
pub struct Tree {
    pub types: Types,
    pub exprs: PrimaryMap<ExprId, Expr>,
    pub stmts: PrimaryMap<StmtId, Stmt>,
    pub decls: PrimaryMap<DeclId, Decl>,
    pub labels: PrimaryMap<LabelId, Label>,
    /// Each string literal in the target's encoding, with its terminator.
    pub strings: PrimaryMap<StringId, Vec<u8>>,
    pub expr_lists: ListPool<ExprId>,
    /// The functions, the variables of static or thread storage and the aliases that the unit defines, each once.
    /// A nested function or static local comes before the function that holds it.
    pub definitions: Vec<DeclId>,
    /// The text of each `asm` at file scope.
    pub top_level_asm: Vec<Vec<u8>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StringId(u32);
entity_impl!(StringId, "string");

impl Tree {
    pub fn new(types: Types) -> Self {
        Self {
            types,
            exprs: PrimaryMap::new(),
            stmts: PrimaryMap::new(),
            decls: PrimaryMap::new(),
            labels: PrimaryMap::new(),
            strings: PrimaryMap::new(),
            expr_lists: ListPool::new(),
            definitions: Vec::new(),
            top_level_asm: Vec::new(),
        }
    }

    pub fn list(&self, list: EntityList<ExprId>) -> &[ExprId] {
        list.as_slice(&self.expr_lists)
    }
}

macro_rules! index_by {
    ($($id:ty => $table:ident: $node:ty),*) => {$(
        impl Index<$id> for Tree {
            type Output = $node;
            fn index(&self, id: $id) -> &$node {
                &self.$table[id]
            }
        }

        impl IndexMut<$id> for Tree {
            fn index_mut(&mut self, id: $id) -> &mut $node {
                &mut self.$table[id]
            }
        }
    )*};
}

index_by!(ExprId => exprs: Expr, StmtId => stmts: Stmt, DeclId => decls: Decl, LabelId => labels: Label);
