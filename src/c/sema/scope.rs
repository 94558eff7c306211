//! Scopes: what each identifier means at the current point, in each of C's name spaces.
//!
//! All bindings are on one stack. Each name points to its innermost binding, and that to the one it hides.

use cranelift_entity::SecondaryMap;

use super::{Checker, Name};
use crate::c::token::Symbol;
use crate::c::tree::{DeclId, DeclKind, LabelId};
use crate::c::types::Type;
use crate::support::source::Location;

#[derive(Clone, Copy, Debug)]
pub enum Entity {
    /// The type is the composite of the visible declarations only.
    Ordinary(DeclId, Type),
    Tag(Type),
    /// Declared with `__label__`.
    Label(LabelId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Ordinary,
    Tag,
    Label,
}

#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub name: Symbol,
    pub entity: Entity,
    pub location: Location,
    hidden: Option<u32>,
}

impl Binding {
    fn space(&self) -> Space {
        match self.entity {
            Entity::Ordinary(..) => Space::Ordinary,
            Entity::Tag(_) => Space::Tag,
            Entity::Label(_) => Space::Label,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    File,
    Prototype,
    Block,
}

#[derive(Default)]
pub struct Scopes {
    bindings: Vec<Binding>,
    innermost: SecondaryMap<Symbol, [Option<u32>; 3]>,
    /// The open scopes inside the file's, each with its first binding.
    open: Vec<(ScopeKind, usize)>,
}

impl Scopes {
    pub fn kind(&self) -> ScopeKind {
        self.open.last().map_or(ScopeKind::File, |scope| scope.0)
    }

    fn start(&self) -> usize {
        self.open.last().map_or(0, |scope| scope.1)
    }

    pub fn push(&mut self, kind: ScopeKind) {
        self.open.push((kind, self.bindings.len()));
    }

    pub fn pop(&mut self) {
        for binding in self.bindings.drain(self.start()..).rev() {
            self.innermost[binding.name][binding.space() as usize] = binding.hidden;
        }
        self.open.pop();
    }

    /// The bindings of the innermost scope.
    pub fn current(&self) -> &[Binding] {
        &self.bindings[self.start()..]
    }

    pub fn all(&self) -> &[Binding] {
        &self.bindings
    }

    pub fn bind(&mut self, (name, location): Name, entity: Entity) {
        let mut binding = Binding { name, entity, location, hidden: None };
        binding.hidden = self.innermost[name][binding.space() as usize].replace(self.bindings.len() as u32);
        self.bindings.push(binding);
    }

    pub fn find(&self, name: Symbol, space: Space) -> Option<&Binding> {
        self.innermost[name][space as usize].map(|index| &self.bindings[index as usize])
    }

    /// The binding of `name` in the innermost scope.
    pub fn find_here(&self, name: Symbol, space: Space) -> Option<&Binding> {
        let index = self.innermost[name][space as usize]? as usize;
        (index >= self.start()).then(|| &self.bindings[index])
    }

    /// Changes the meaning of the innermost binding of an ordinary identifier.
    pub fn update(&mut self, name: Symbol, decl: DeclId, ty: Type) {
        if let Some(index) = self.innermost[name][Space::Ordinary as usize] {
            self.bindings[index as usize].entity = Entity::Ordinary(decl, ty);
        }
    }

    /// The type under which `decl` is seen by its innermost binding, hidden or not.
    pub fn type_of(&self, name: Symbol, decl: DeclId) -> Option<Type> {
        let hidden = |binding: &&Binding| binding.hidden.map(|index| &self.bindings[index as usize]);
        std::iter::successors(self.find(name, Space::Ordinary), hidden).find_map(|binding| match binding.entity {
            Entity::Ordinary(found, ty) if found == decl => Some(ty),
            _ => None,
        })
    }
}

fn ordinary(binding: Option<&Binding>) -> Option<(DeclId, Type)> {
    if let Entity::Ordinary(decl, ty) = binding?.entity { Some((decl, ty)) } else { None }
}

impl Checker<'_> {
    pub(super) fn lookup(&self, name: Symbol) -> Option<(DeclId, Type)> {
        ordinary(self.scopes.find(name, Space::Ordinary))
    }

    pub(super) fn lookup_here(&self, name: Symbol) -> Option<(DeclId, Type)> {
        ordinary(self.scopes.find_here(name, Space::Ordinary))
    }

    pub fn is_declared(&self, name: Symbol) -> bool {
        self.lookup(name).is_some()
    }

    pub fn is_typedef(&self, name: Symbol) -> bool {
        self.lookup(name).is_some_and(|(decl, _)| self.tree[decl].kind == DeclKind::Typedef)
    }

    pub(super) fn at_file_scope(&self) -> bool {
        self.scopes.kind() == ScopeKind::File
    }
}
