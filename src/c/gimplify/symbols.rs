//! The module's symbols: one for each function and static variable that is needed, and for each constant.

use cranelift_entity::EntityRef;

use super::{Lowering, Unit};
use crate::c::builtins;
use crate::c::token;
use crate::c::tree::{
    self, AddressBase, AttributeFlags, DataValue, Decl, DeclFlags, DeclId, DeclKind, Definition, StaticData, Storage,
};
use crate::diagnostics::msg;
use crate::gimple::{
    Datum, Def, Effects, FunctionAttributes, FunctionFlags, Label, Linkage, Symbol, SymbolData, SymbolKind, TlsModel,
    Value, Variable, Visibility,
};
use crate::support::Name;
use crate::support::memory::Align;

const FUNCTION_FLAGS: [(AttributeFlags, FunctionFlags); 13] = [
    (AttributeFlags::ALWAYS_INLINE, FunctionFlags::ALWAYS_INLINE),
    (AttributeFlags::NOINLINE, FunctionFlags::NO_INLINE),
    (AttributeFlags::NOCLONE, FunctionFlags::NO_CLONE),
    (AttributeFlags::NOIPA, FunctionFlags::NO_IPA.union(FunctionFlags::NO_INLINE).union(FunctionFlags::NO_CLONE)),
    (AttributeFlags::NAKED, FunctionFlags::NO_IPA.union(FunctionFlags::NO_INLINE).union(FunctionFlags::NO_CLONE)),
    (AttributeFlags::FLATTEN, FunctionFlags::FLATTEN),
    (AttributeFlags::NORETURN, FunctionFlags::NO_RETURN),
    (AttributeFlags::RETURNS_TWICE, FunctionFlags::RETURNS_TWICE),
    (AttributeFlags::COLD, FunctionFlags::COLD),
    (AttributeFlags::STACK_PROTECT, FunctionFlags::STACK_PROTECT),
    (AttributeFlags::NO_STACK_PROTECTOR.union(AttributeFlags::NAKED), FunctionFlags::NO_STACK_PROTECTOR),
    (AttributeFlags::HOT, FunctionFlags::HOT),
    (AttributeFlags::MALLOC, FunctionFlags::MALLOC),
];

fn is_kept(decl: &Decl) -> bool {
    let attributes = &decl.attributes;
    attributes.flags.intersects(AttributeFlags::USED | AttributeFlags::RETAIN)
        || attributes.constructor.is_some()
        || attributes.destructor.is_some()
}

impl Unit<'_> {
    /// Static data can name a label before its function is lowered, so labels are numbered first.
    pub(super) fn number_labels(&mut self) {
        for (id, label) in self.tree.labels.iter().filter(|(_, label)| label.address_taken) {
            let labels = self.addressed_labels.entry(label.function).or_default();
            self.label_numbers.insert(id, Label::new(labels.len()));
            labels.push(id);
        }
    }

    pub(super) fn define_all(&mut self) {
        let tree = self.tree;
        let targets = tree.definitions.iter().filter_map(|&id| tree[id].attributes.alias);
        let targets: hashbrown::HashSet<_> = targets.collect();
        for &id in &tree.definitions {
            let decl = &tree[id];
            let is_exported = decl.linkage == tree::Linkage::External && !decl.flags.contains(DeclFlags::REGISTER);
            let is_target =
                decl.linkage != tree::Linkage::None && assembly_name(decl).is_some_and(|name| targets.contains(&name));
            let keeps_inline = self.options.flags.keep_inline_functions && decl.flags.contains(DeclFlags::INLINE);
            if (is_exported || is_target || keeps_inline || is_kept(decl))
                && !decl.flags.contains(DeclFlags::INLINE_ONLY)
            {
                let symbol = self.symbol(id);
                self.module.symbols[symbol].is_kept |= keeps_inline;
            }
        }
        while let Some((instance, symbol)) = self.to_define.pop_front() {
            let id = instance.decl;
            match &tree[id].definition {
                _ if let Some(target) = tree[id].attributes.alias => self.define_alias(id, symbol, target),
                Definition::Function(body) => self.define_function(&instance, symbol, body),
                Definition::Static(data) => self.define_variable(symbol, data),
                _ => unreachable!("only definitions are queued"),
            }
        }
    }

    pub(super) fn name(&self, name: token::Symbol) -> Name {
        self.interner.text(name).as_ref().into()
    }

    fn has_definition(&self, decl: &Decl) -> bool {
        match decl.definition {
            _ if decl.attributes.alias.is_some() => !decl.attributes.flags.contains(AttributeFlags::WEAKREF),
            Definition::Function(_) if decl.flags.contains(DeclFlags::INLINE_ONLY) => {
                self.options.flags.inline || decl.attributes.flags.contains(AttributeFlags::ALWAYS_INLINE)
            }
            Definition::Function(_) | Definition::Static(_) => true,
            _ => false,
        }
    }

    /// The symbol of a function or static variable. Asking for it makes its definition part of the module.
    pub(super) fn symbol(&mut self, id: DeclId) -> Symbol {
        if let Some(symbol) = self.symbols[id].expand() {
            return symbol;
        }
        let data = self.describe(&self.tree[id]);
        let is_thread_local = data.variable().is_some_and(|variable| variable.thread_local.is_some());
        if is_thread_local && self.target.machine().integer("TARGET_HAVE_TLS") == Some(0) {
            self.diagnostics.error(data.location, msg!("thread-local storage is not supported for this target"));
        }
        let is_defined = data.is_defined;
        // `asm` names let several declarations share a symbol. An inline body stays apart, since it often calls the
        // real function through such a declaration.
        let symbol = match self.symbols_by_name.get(&data.name) {
            _ if data.linkage == Linkage::InlineOnly => self.module.symbols.push(data),
            None => self.add_named(data),
            Some(&known) if is_defined && self.module.symbols[known].is_defined => {
                self.diagnostics.error(data.location, msg!("the symbol '{0}' is already defined", data.name));
                self.module.symbols.push(data)
            }
            Some(&known) => {
                let earlier = &mut self.module.symbols[known];
                if is_defined || (!earlier.is_defined && earlier.linkage == Linkage::Weak) {
                    *earlier = data;
                }
                known
            }
        };
        self.symbols[id] = symbol.into();
        // A nested function is lowered together with its parent.
        self.to_define.extend((is_defined && self.parent(id).is_none()).then_some((id.into(), symbol)));
        symbol
    }

    fn add_named(&mut self, data: SymbolData) -> Symbol {
        let name = data.name.clone();
        let symbol = self.module.symbols.push(data);
        self.symbols_by_name.insert(name, symbol);
        symbol
    }

    pub(super) fn describe(&self, decl: &Decl) -> SymbolData {
        let attributes = &decl.attributes;
        let is_defined = self.has_definition(decl);
        let number = self.module.symbols.len();
        let name = match (attributes.alias.filter(|_| !is_defined).or(assembly_name(decl)), decl.linkage) {
            (None, _) => format!("__compound_literal.{number}").into(),
            (Some(name), tree::Linkage::None) if attributes.asm_name.is_none() => {
                format!("{}.{number}", self.name(name)).into()
            }
            (Some(name), _) => self.name(name),
        };
        let (kind, natural_align) = match decl.kind {
            DeclKind::Function => (SymbolKind::Function(self.function_attributes(decl, &name)), 1),
            _ => (SymbolKind::Variable(self.variable(decl)), self.tree.types.align(decl.ty)),
        };
        SymbolData {
            location: decl.location,
            linkage: self.linkage(decl, is_defined),
            visibility: self.visibility(decl, is_defined),
            is_defined,
            is_kept: is_defined && is_kept(decl) && !decl.flags.contains(DeclFlags::INLINE_ONLY),
            is_retained: attributes.flags.contains(AttributeFlags::RETAIN),
            section: attributes.section.map(|section| self.name(section)),
            align: Align::of(attributes.align.unwrap_or(natural_align).into()),
            ..SymbolData::new(name, kind)
        }
    }

    fn linkage(&self, decl: &Decl, is_defined: bool) -> Linkage {
        let has = |flag| decl.attributes.flags.intersects(flag);
        let wants_common = has(AttributeFlags::COMMON) || (self.options.flags.common && !has(AttributeFlags::NOCOMMON));
        let may_be_common = decl.flags.contains(DeclFlags::TENTATIVE)
            && decl.kind == DeclKind::Variable(Storage::Static)
            && decl.attributes.section.is_none()
            && decl.attributes.alias.is_none();
        match decl.linkage {
            _ if is_defined && decl.flags.contains(DeclFlags::INLINE_ONLY) => Linkage::InlineOnly,
            _ if has(AttributeFlags::WEAK | AttributeFlags::WEAKREF) => Linkage::Weak,
            tree::Linkage::None | tree::Linkage::Internal if is_defined => Linkage::Internal,
            _ if wants_common && may_be_common => Linkage::Common,
            _ => Linkage::External,
        }
    }

    fn visibility(&self, decl: &Decl, is_defined: bool) -> Visibility {
        let is_exported =
            is_defined && decl.linkage == tree::Linkage::External && !decl.flags.contains(DeclFlags::INLINE_ONLY);
        decl.attributes.visibility.or(is_exported.then_some(self.options.visibility)).unwrap_or_default()
    }

    fn function_attributes(&self, decl: &Decl, name: &str) -> FunctionAttributes {
        let attributes = &decl.attributes;
        let has = |flag| attributes.flags.intersects(flag);
        let mut flags: FunctionFlags = FUNCTION_FLAGS.iter().filter(|pair| has(pair.0)).map(|pair| pair.1).collect();
        flags.set(FunctionFlags::DECLARED_INLINE, decl.flags.contains(DeclFlags::INLINE));
        flags.set(FunctionFlags::STANDARD, decl.flags.contains(DeclFlags::LIBRARY) && attributes.asm_name.is_none());
        if decl.linkage == tree::Linkage::External && builtins::is_like_setjmp(name) {
            flags |= FunctionFlags::RETURNS_TWICE;
        }
        // Passes across functions work under the unit's options.
        if attributes.options.as_ref().is_some_and(|own| !self.unit_options.respects(own)) {
            flags |= FunctionFlags::NO_IPA;
        }
        // A result in memory is written through a parameter, whatever the attributes say.
        let result = self.tree.types.signature(decl.ty).map(|signature| signature.result);
        let effects = match () {
            () if !has(AttributeFlags::CONST) && !has(AttributeFlags::PURE) => Effects::Any,
            () if decl.owner.is_some() || result.is_some_and(|result| self.is_returned_in_memory(result)) => {
                Effects::Any
            }
            () if has(AttributeFlags::CONST) && self.takes_only_values(decl.ty) => Effects::None,
            () => Effects::Reads,
        };
        let argument = |text| Some(self.interner.text(text).into_owned()).filter(|text| !text.is_empty());
        let interrupt = attributes.interrupt.map(|mode| ("interrupt".to_owned(), argument(mode)));
        let naked = has(AttributeFlags::NAKED).then(|| ("naked".to_owned(), None));
        let variant = attributes.target.map(|text| ("target".to_owned(), argument(text)));
        let target =
            interrupt.into_iter().chain(naked).chain(attributes.claimed.iter().cloned()).chain(variant).collect();
        FunctionAttributes {
            flags,
            effects,
            footprint: None,
            constructor: attributes.constructor,
            destructor: attributes.destructor,
            call_error: attributes.call_error.map(|text| self.interner.text(text).into_owned()),
            call_warning: attributes.call_warning.map(|text| self.interner.text(text).into_owned()),
            target,
            options: attributes.options.clone(),
        }
    }

    fn variable(&self, decl: &Decl) -> Variable {
        let model = decl.attributes.tls_model.or(self.options.tls_model).unwrap_or(TlsModel::GlobalDynamic);
        Variable {
            size: if let Definition::Static(data) = &decl.definition {
                Some(data.size)
            } else {
                self.tree.types.fixed_size(decl.ty)
            },
            is_read_only: decl.ty.is_const() && !decl.ty.is_volatile(),
            thread_local: (decl.kind == DeclKind::Variable(Storage::Thread)).then_some(model),
            space: decl.attributes.space.unwrap_or_default(),
            ..Variable::default()
        }
    }

    fn define_alias(&mut self, id: DeclId, symbol: Symbol, target: token::Symbol) {
        let target = self.name(target);
        let found = self.symbols_by_name.get(&target).copied().filter(|&found| self.module.symbols[found].is_defined);
        let mut chain = std::iter::successors(found, |&link| self.module.symbols[link].alias_of);
        if found.is_none() || chain.any(|link| link == symbol) {
            let message =
                msg!("'{0}' is an alias of '{1}', which is not defined", self.module.symbols[symbol].name, target);
            return self.diagnostics.error(self.tree[id].location, message);
        }
        self.module.symbols[symbol].alias_of = found;
    }

    fn define_variable(&mut self, symbol: Symbol, data: &StaticData) {
        let initializer = data.pieces.iter().map(|piece| (piece.offset, self.datum(&piece.value))).collect();
        if let SymbolKind::Variable(variable) = &mut self.module.symbols[symbol].kind {
            variable.initializer = initializer;
        }
    }

    fn datum(&mut self, value: &DataValue) -> Datum {
        let (label, base, offset, bytes) = match *value {
            DataValue::Bytes(ref bytes) => return Datum::Bytes(bytes.clone()),
            DataValue::Address { base: AddressBase::Decl(decl), addend } => {
                return Datum::Address { symbol: self.symbol(decl), offset: addend };
            }
            DataValue::Address { base: AddressBase::String(string), addend } => {
                return Datum::Address { symbol: self.string(string), offset: addend };
            }
            DataValue::Address { base: AddressBase::Label(label), addend } => {
                (label, None, addend, self.tree.types.layout.pointer.bytes() as u8)
            }
            DataValue::LabelDifference { plus, minus, size } => (plus, Some(self.label_numbers[&minus]), 0, size),
        };
        let function = self.symbol(self.tree[label].function);
        Datum::Label { function, label: self.label_numbers[&label], base, offset, bytes }
    }

    pub(super) fn string(&mut self, string: tree::StringId) -> Symbol {
        let bytes = &self.tree.strings[string];
        // The terminator of a wide string shows how wide its characters may be.
        let terminator = bytes.iter().rev().take(4).take_while(|&&byte| byte == 0).count().max(1);
        self.constant_data(bytes.clone(), Align::of(1 << terminator.ilog2()).min(Align::of(bytes.len() as u64)))
    }

    /// A read-only object with the given contents.
    pub(super) fn constant_data(&mut self, bytes: Vec<u8>, align: Align) -> Symbol {
        let number = self.constants.len();
        *self.constants.entry((bytes, align)).or_insert_with_key(|(bytes, _)| {
            let variable = Variable {
                size: Some(bytes.len() as u64),
                is_read_only: true,
                is_mergeable: true,
                initializer: vec![(0, Datum::Bytes(bytes.clone()))],
                ..Variable::default()
            };
            let external = SymbolData::new(format!(".LC{number}").into(), SymbolKind::Variable(variable));
            self.module.symbols.push(SymbolData { linkage: Linkage::Private, is_defined: true, align, ..external })
        })
    }

    /// A function of the compiler's run-time library.
    pub(super) fn runtime_function(&mut self, name: &str, effects: Effects) -> Symbol {
        self.symbols_by_name.get(name).copied().unwrap_or_else(|| {
            let attributes = FunctionAttributes { effects, ..FunctionAttributes::default() };
            self.add_named(SymbolData::new(name.into(), SymbolKind::Function(attributes)))
        })
    }
}

fn assembly_name(decl: &Decl) -> Option<token::Symbol> {
    decl.attributes.asm_name.or(decl.name)
}

impl Lowering<'_, '_> {
    pub(super) fn symbol_address(&mut self, symbol: Symbol) -> Value {
        self.func.invariant(Def::Symbol { symbol, offset: 0 }, self.pointer_type())
    }
}
