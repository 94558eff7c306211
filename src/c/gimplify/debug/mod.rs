//! For `-g`: describes each function, block and variable as it is lowered.
//!
//! Invariant: nothing here changes the code, or the order in which anything is numbered.

mod types;

use cranelift_entity::EntityRef;
use gimli::constants::*;
use hashbrown::HashMap;

use self::types::TypeDies;
use super::function::Local;
use super::{Lowering, Unit};
use crate::c::token::Interner;
use crate::c::tree::{AttributeFlags, Decl, DeclId, DeclKind, Linkage, StmtId, StmtKind, Storage, Tree};
use crate::gimple::{Def, Stmt};
use crate::options::{Options, Standard};
use crate::support::debug::{Attribute, DebugInfo, Die, FrameVariable};

pub struct Describer<'a> {
    tree: &'a Tree,
    interner: &'a Interner,
    info: DebugInfo,
    types: TypeDies,
    /// The variables of static storage that are described so far.
    statics: HashMap<DeclId, Die>,
    /// The open scopes of the function being lowered, outermost first.
    scopes: Vec<Die>,
    /// How many of its statements have been given to a scope.
    statements_seen: usize,
}

impl<'a> Describer<'a> {
    /// `None` without `-g`.
    pub fn new(tree: &'a Tree, interner: &'a Interner, options: &Options) -> Option<Self> {
        let language = match options.standard {
            Standard::C89 | Standard::C94 => DW_LANG_C89,
            Standard::C99 => DW_LANG_C99,
            Standard::C11 | Standard::C17 | Standard::C23 => DW_LANG_C11,
        };
        (options.debug_level > 0).then(|| {
            let producer = Attribute::Text(concat!("rgcc ", env!("CARGO_PKG_VERSION")).into());
            let info = DebugInfo::new(vec![
                (DW_AT_producer, producer),
                (DW_AT_language, Attribute::Unsigned(language.0.into())),
            ]);
            let (types, statics, scopes) = Default::default();
            Self { tree, interner, info, types, statics, scopes, statements_seen: 0 }
        })
    }

    fn scope(&self) -> Die {
        self.scopes.last().copied().unwrap_or(DebugInfo::UNIT)
    }

    /// An entry with the declaration's name and place.
    fn add_declaration(&mut self, parent: Die, tag: DwTag, decl: &Decl) -> Die {
        let die = self.add_named(parent, tag, decl.name);
        self.info.set(die, DW_AT_decl_line, Attribute::Declared(decl.location));
        if decl.linkage == Linkage::External {
            self.info.set(die, DW_AT_external, Attribute::Flag);
        }
        die
    }

    fn add_variable(&mut self, id: DeclId) -> Die {
        let decl = &self.tree[id];
        let tag = if decl.kind == DeclKind::Parameter { DW_TAG_formal_parameter } else { DW_TAG_variable };
        let die = self.add_declaration(self.scope(), tag, decl);
        self.set_type(die, decl.ty);
        die
    }
}

impl Unit<'_> {
    /// Adds the variables of file scope, and the addresses of all static variables.
    pub(super) fn finish_debug_info(&mut self) -> Option<Box<DebugInfo>> {
        let (tree, mut describer) = (self.tree, self.describer.take()?);
        describer.scopes.clear();
        for &id in tree.definitions.iter().filter(|&&id| tree[id].name.is_some() && tree[id].kind != DeclKind::Function)
        {
            let symbol = self.symbols[id].expand();
            let die = match describer.statics.get(&id) {
                Some(&die) => die,
                None if tree[id].owner.is_none() && symbol.is_some() => describer.add_variable(id),
                None => continue,
            };
            if let Some(symbol) = symbol {
                describer.info.set(die, DW_AT_location, Attribute::Symbol(self.module.symbols[symbol].name.clone()));
            }
        }
        Some(Box::new(describer.info))
    }
}

impl Lowering<'_, '_> {
    /// Opens the function's outermost scope. The parameters have their storage by now.
    pub(super) fn describe_function(&mut self, parameters: &[DeclId]) {
        let Some(describer) = &mut self.unit.describer else { return };
        let decl = &self.tree[self.decl];
        let die = describer.add_declaration(DebugInfo::UNIT, DW_TAG_subprogram, decl);
        let signature = self.types.signature(decl.ty).expect("a function has a function type");
        describer.set_signature(die, signature);
        if decl.attributes.flags.contains(AttributeFlags::NORETURN) {
            describer.info.set(die, DW_AT_noreturn, Attribute::Flag);
        }
        describer.info.functions.insert(self.unit.module.symbols[self.func.symbol].name.clone(), die);
        (describer.scopes, describer.statements_seen) = (vec![die], 0);
        parameters.iter().for_each(|&parameter| self.describe_variable(parameter));
        if let Some(describer) = self.unit.describer.as_mut().filter(|_| signature.variadic) {
            describer.info.add(die, DW_TAG_unspecified_parameters);
        }
    }

    /// Opens a scope for a block that declares variables, and says whether it did.
    pub(super) fn open_debug_scope(&mut self, statements: &[StmtId]) -> bool {
        let declares =
            |&id: &StmtId| matches!(self.tree[id].kind, StmtKind::Declare(decl) if self.tree[decl].name.is_some());
        let opens = self.unit.describer.is_some() && statements.iter().any(declares);
        if opens && let Some(describer) = self.record_scopes() {
            let die = describer.info.add(describer.scope(), DW_TAG_lexical_block);
            describer.scopes.push(die);
        }
        opens
    }

    pub(super) fn close_debug_scope(&mut self) {
        self.record_scopes().and_then(|describer| describer.scopes.pop());
    }

    /// An automatic variable has its storage by now.
    pub(super) fn describe_variable(&mut self, id: DeclId) {
        let decl = &self.tree[id];
        let Some(describer) = self.unit.describer.as_mut().filter(|_| decl.name.is_some()) else { return };
        match decl.kind {
            DeclKind::Variable(Storage::Automatic) | DeclKind::Parameter => {}
            DeclKind::Variable(Storage::Static | Storage::Thread) if decl.linkage == Linkage::None => {
                let die = describer.add_variable(id);
                describer.statics.insert(id, die);
                return;
            }
            _ => return,
        }
        let die = describer.add_variable(id);
        // The optimizer drops and delays stores, so the frame would show stale values.
        let (address, is_indirect) =
            match self.unit.locals[id].filter(|local| local.0 == self.func.symbol && !self.unit.options.optimize()) {
                Some((_, Local::At(address, _))) => (address, false),
                Some((_, Local::Allocated { address, .. })) => (address.address, true),
                None => return,
            };
        if let Def::Slot { slot, offset: 0 } = self.func.def(address) {
            self.func.variables.push(FrameVariable { die, site: None.into(), place: slot, is_indirect });
        }
    }
}

impl<'a> Lowering<'_, 'a> {
    /// Gives the statements made since the last change of scope to the innermost one.
    fn record_scopes(&mut self) -> Option<&mut Describer<'a>> {
        let describer = self.unit.describer.as_mut()?;
        let (scope, first) =
            (describer.scope(), std::mem::replace(&mut describer.statements_seen, self.func.stmt_count()));
        for index in first..self.func.stmt_count() {
            describer.info.scopes.entry(self.func[Stmt::new(index)].origin.location).or_insert(scope);
        }
        Some(describer)
    }
}
