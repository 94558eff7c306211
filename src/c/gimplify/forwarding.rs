//! `__builtin_va_arg_pack`, with which an always-inline function hands its variable arguments on.
//!
//! A call to a variadic always-inline function goes to an *instance* of it, in which that call's variable arguments
//! are ordinary parameters. The inliner then treats the instance like any other function.

use std::rc::Rc;

use super::{CType, Unit};
use crate::c::tree::{AttributeFlags, DeclId, Definition};
use crate::gimple::{FunctionFlags, Linkage, Symbol, SymbolData, SymbolKind, Visibility};

/// A function that calls itself with one more argument each time would need instances without end.
const MOST_FORWARDED: usize = 256;

/// A function body to lower.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Instance {
    pub decl: DeclId,
    /// The types of the variable arguments, unless this is the function as it was written.
    pub forwarded: Option<Rc<[CType]>>,
}

impl From<DeclId> for Instance {
    fn from(decl: DeclId) -> Self {
        Self { decl, forwarded: None }
    }
}

impl Unit<'_> {
    /// The instance of `decl` for a call with arguments of these types, if calls to it need one.
    pub(super) fn instance_for(&mut self, decl: DeclId, arguments: &[CType]) -> Option<Symbol> {
        let function = &self.tree[decl];
        let Definition::Function(body) = &function.definition else { return None };
        if !function.attributes.flags.contains(AttributeFlags::ALWAYS_INLINE)
            || !self.tree.types.signature(function.ty)?.variadic
            || function.owner.is_some()
            || self.frames.contains_key(&decl)
            || self.addressed_labels.contains_key(&decl)
            || arguments.len() > MOST_FORWARDED
        {
            return None;
        }
        let instance = Instance { decl, forwarded: Some(arguments.get(body.parameters.len()..)?.into()) };
        if let Some(&known) = self.instances.get(&instance) {
            return Some(known);
        }
        let data = self.describe(function);
        let name = format!("{}.instance.{}", data.name, self.instances.len()).into();
        let (linkage, visibility) = (Linkage::Internal, Visibility::Default);
        let mut data = SymbolData { name, linkage, visibility, is_kept: false, ..data };
        if let SymbolKind::Function(attributes) = &mut data.kind {
            attributes.flags -= FunctionFlags::STANDARD;
        }
        let symbol = self.module.symbols.push(data);
        self.instances.insert(instance.clone(), symbol);
        self.to_define.push_back((instance, symbol));
        Some(symbol)
    }
}
