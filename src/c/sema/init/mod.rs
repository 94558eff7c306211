//! Initializers: from braces and designators to a flat list of offsets and values.
//!
//! A stack of frames follows the current object down through the type (`cursor`), and each value becomes a store.
//! Designators can go back, so at the end the stores that later ones override are dropped (`stores`). For an object of
//! static storage the list then becomes bytes and addresses (`data`).

mod cursor;
mod data;
mod stores;

use hashbrown::HashMap;

use self::cursor::Frame;
use self::stores::Stores;
use super::{Checker, StorageClass, TypeName};
use crate::c::token::Symbol;
use crate::c::tree::{
    AttributeFlags, Decl, DeclFlags, DeclId, DeclKind, Definition, ExprFlags, ExprId, ExprKind, Initializer,
    InitializerEntry, StaticData, Storage,
};
use crate::c::types::{FieldId, Length, RecordId, Type, TypeKind, Variant};
use crate::diagnostics::msg;
use crate::options::Standard;
use crate::support::source::Location;

/// Above this size in bytes, an object with padding is cleared even if every member is initialized.
const LARGEST_UNCLEARED: u64 = 256;

/// An initializer that is being read.
pub struct InitializerBuilder {
    decl: DeclId,
    frames: Vec<Frame>,
    stores: Stores,
    setup: Vec<ExprId>,
    /// The end, in bytes, of the last element given for an array of unknown length.
    extent: u64,
    /// The number of elements given, if the object itself is such an array.
    length: u64,
    /// The member last initialized of the union at each offset.
    active: HashMap<(u64, RecordId), FieldId>,
    /// The offset and member of each union that has been entered within a range of elements.
    entered: Vec<(u64, FieldId)>,
}

impl Checker<'_> {
    pub fn begin_initializer(&mut self, decl: DeclId) -> InitializerBuilder {
        let Decl { mut ty, kind, location, .. } = self.tree[decl];
        if !matches!(kind, DeclKind::Variable(_)) {
            ty = Type::ERROR;
        } else if self.types().sizeless(ty).is_some() {
            ty = if self.is_automatic(decl) { ty } else { Type::ERROR };
        } else if !self.types().is_complete(ty) && self.types().length(ty) != Some(Length::Unknown) {
            self.error(location, msg!("'{0}' has initializer but incomplete type", self.name_of(decl)));
            (ty, self.tree[decl].ty) = (Type::ERROR, Type::ERROR);
        }
        let (stores, setup, active, entered) = Default::default();
        InitializerBuilder {
            decl,
            frames: vec![Frame::whole(ty)],
            stores,
            setup,
            extent: 0,
            length: 0,
            active,
            entered,
        }
    }

    /// An initializer that is one expression.
    pub fn initializer_from(&mut self, decl: DeclId, value: ExprId) -> InitializerBuilder {
        let mut builder = self.begin_initializer(decl);
        self.initialize_next(&mut builder, value);
        builder
    }

    fn is_automatic(&self, decl: DeclId) -> bool {
        self.tree[decl].kind == DeclKind::Variable(Storage::Automatic)
    }

    /// Gives the variable its definition, and the length that it lacked.
    pub fn finish_initializer(&mut self, builder: InitializerBuilder) {
        let InitializerBuilder { decl, stores, setup, extent, length, .. } = builder;
        let Decl { mut ty, location, flags, name, .. } = self.tree[decl];
        if let TypeKind::Array { element, length: Length::Unknown, .. } = self.types().kind(ty) {
            if length == 0 {
                self.pedantic(location, msg!("ISO C forbids zero-size array"));
            }
            let array = self.tree.types.array_of(element, length);
            ty = self.tree.types.with_variant(array, Variant { typedef: None, ..self.types().variant(ty) });
        }
        self.tree[decl].ty = ty;
        let mut entries = self.surviving_entries(stores);
        if entries.is_empty()
            && self.is_automatic(decl)
            && self.types().sizeless(ty).is_some()
            && !self.diagnostics.has_errors()
        {
            self.error(location, msg!("the sizeless type '{0}' cannot have an empty initializer", self.spell(ty)));
        }
        let (is_constexpr, is_automatic) = (flags.contains(DeclFlags::CONSTEXPR), self.is_automatic(decl));
        if is_constexpr || !is_automatic {
            entries = self.constant_entries(&entries, is_constexpr);
        }
        let is_fixed = ty.is_const()
            && !self.types().is_array(ty)
            && !self.tree[decl].attributes.flags.contains(AttributeFlags::WEAK);
        let is_known = !is_automatic || entries.iter().all(|entry| self.is_literal(entry.value));
        if is_constexpr || name.is_none() || is_fixed && is_known {
            self.known_values.insert(decl, entries.clone());
        }
        self.tree[decl].definition = if is_automatic {
            Definition::Automatic(Initializer { clear: !self.covers(ty, &entries), setup, entries })
        } else {
            self.list_definition(decl);
            Definition::Static(self.static_data(self.types().fixed_size(ty).unwrap_or(0).max(extent), &entries))
        };
    }

    /// Whether the entries leave nothing of the object but padding.
    fn covers(&self, ty: Type, entries: &[InitializerEntry]) -> bool {
        let types = self.types();
        let Some(size) = types.fixed_size(ty) else { return !entries.is_empty() };
        let bits_of = |ty| {
            if size <= LARGEST_UNCLEARED {
                self.value_bits(ty)
            } else {
                u128::from(types.fixed_size(ty).unwrap_or(0)) * 8
            }
        };
        let width = |entry: &InitializerEntry| {
            entry.bit_field.and_then(|field| types[field].bits).map(|bits| bits.width.into())
        };
        entries.iter().map(|entry| width(entry).unwrap_or_else(|| bits_of(self.ty(entry.value)))).sum::<u128>()
            >= bits_of(ty)
            && entries.iter().all(|entry| entry.bit_field.is_none())
    }

    /// The bits of a small type that are no padding between members.
    fn value_bits(&self, ty: Type) -> u128 {
        let types = self.types();
        match (types.kind(ty), types.fixed_size(ty).unwrap_or(0)) {
            (_, 0) => 0,
            (TypeKind::Array { element, length: Length::Fixed(length), .. }, _) => {
                self.value_bits(element) * u128::from(length)
            }
            (TypeKind::Record(id), _) if !types[id].is_union => {
                types[id].fields.iter().map(|&field| self.value_bits(types[field].ty)).sum()
            }
            (_, size) => u128::from(size) * 8,
        }
    }

    /// Defines a variable of static or thread storage, if no initializer has.
    pub fn define_as_zero(&mut self, decl: DeclId) {
        if matches!(self.tree[decl].definition, Definition::None) && self.tree[decl].attributes.alias.is_none() {
            let size = self.types().fixed_size(self.tree[decl].ty).unwrap_or(0);
            self.tree[decl].definition = Definition::Static(StaticData { size, pieces: Vec::new() });
            self.list_definition(decl);
        }
    }

    /// A static local array that holds a string.
    pub fn static_copy(&mut self, name: Symbol, string: ExprId) -> DeclId {
        let decl =
            self.new_decl(DeclKind::Variable(Storage::Static), Some(name), self.ty(string), self.location(string));
        let initializer = self.initializer_from(decl, string);
        self.finish_initializer(initializer);
        decl
    }

    /// A value of the union type `ty` in which `field` holds `value`.
    pub fn union_value(&mut self, ty: Type, field: FieldId, value: ExprId) -> ExprId {
        let location = self.location(value);
        let decl = self.hidden_variable(ty, location);
        let entries = vec![InitializerEntry {
            offset: 0,
            bit_field: self.types()[field].bits.map(|_| field),
            reversed: self.types()[self.types()[field].record].reverse_order,
            value,
        }];
        self.known_values.insert(decl, entries.clone());
        self.tree[decl].definition =
            Definition::Automatic(Initializer { clear: !self.covers(ty, &entries), setup: Vec::new(), entries });
        let place = self.literal_place(decl);
        self.load(place)
    }

    pub fn literal_place(&mut self, decl: DeclId) -> ExprId {
        let Decl { ty, location, .. } = self.tree[decl];
        let Definition::Automatic(initializer) = &self.tree[decl].definition else {
            return self.reference(decl, location);
        };
        let operands = initializer.setup.iter().copied().chain(initializer.entries.iter().map(|entry| entry.value));
        let (flags, depth) = operands
            .map(|operand| self.tree[operand])
            .fold((ExprFlags::empty(), 0), |(flags, depth), operand| (flags | operand.flags, operand.depth.max(depth)));
        let place = self.node(ExprKind::CompoundLiteral(decl), ty, location);
        self.tree[place].depth = depth;
        self.flagged(place, flags & (ExprFlags::SIDE_EFFECTS | ExprFlags::HAS_LABEL))
    }

    /// Makes the unnamed variable of a compound literal.
    pub fn begin_compound_literal(&mut self, name: TypeName, location: Location) -> DeclId {
        self.require(Standard::C99, location, || msg!("compound literals"));
        if name.storage.is_some() || name.thread || name.constexpr {
            self.require(Standard::C23, location, || msg!("storage class specifiers in compound literals"));
        }
        let (types, outside) = (self.types(), self.at_file_scope());
        let is_static = outside || name.storage == Some(StorageClass::Static);
        let is_register = name.storage == Some(StorageClass::Register);
        let fault = if name.storage.is_some_and(|class| class != StorageClass::Static) && (!is_register || outside)
            || name.thread && !is_static
        {
            Some(msg!("invalid storage class for a compound literal"))
        } else if types.has_variable_size(name.ty) || outside && types.is_variably_modified(name.ty) {
            Some(msg!("compound literal has variable size"))
        } else {
            (!types.is_complete(name.ty) && types.length(name.ty).is_none())
                .then(|| msg!("compound literal has invalid type '{0}'", self.spell(name.ty)))
        };
        let ty = if fault.is_some() { Type::ERROR } else { name.ty };
        fault.into_iter().for_each(|message| self.error(location, message));
        let storage = if name.thread {
            Storage::Thread
        } else if is_static {
            Storage::Static
        } else {
            Storage::Automatic
        };
        let mut data = self.decl_data(DeclKind::Variable(storage), None, ty, location);
        data.attributes.align = self.specified_alignment(name.align, ty, location);
        data.flags.set(DeclFlags::REGISTER, is_register);
        if name.constexpr {
            self.make_constexpr(&mut data);
        } else if is_static && !ty.is_const() {
            self.inline_fault(location, |_, function| {
                msg!("a static compound literal is declared in inline function '{0}' which is not static", function)
            });
        }
        self.tree.decls.push(data)
    }

    pub fn finish_compound_literal(&mut self, decl: DeclId, name: TypeName, initializer: InitializerBuilder) -> ExprId {
        self.finish_initializer(initializer);
        let place = self.literal_place(decl);
        self.after(name.sizes, place)
    }
}
