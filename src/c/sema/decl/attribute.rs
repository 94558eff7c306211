//! Applies attributes to declarations and types.

use hashbrown::HashMap;

use crate::c::attributes::{AttributeInfo, AttributeKind as Kind, Subjects, without_underscores};
use crate::c::sema::Checker;
use crate::c::token::Symbol;
use crate::c::tree::{
    AttributeFlags, Attributes, DeclFlags, DeclId, DeclKind, ExprId, ExprKind, FormatAttribute, Linkage, Storage,
};
use crate::c::types::{FieldId, FloatKind, Type, TypeKind, Variant};
use crate::diagnostics::{Diagnostic, Warning, msg, msg_plural};
use crate::support::mode::Mode;
use crate::support::named::Named;
use crate::support::source::Location;

/// The greatest alignment that an object file can hold.
const MAX_ALIGN: i128 = 1 << 28;
const MAX_LANES: u64 = 1 << 16;

/// An attribute as it was written.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub info: AttributeInfo,
    pub name: Symbol,
    pub location: Location,
    /// It is in `[[ ]]`.
    pub standard: bool,
    /// ISO C defines it, and so says where it may stand.
    pub iso: bool,
    /// The first argument, for the attributes that take an identifier there.
    pub word: Option<Symbol>,
    pub arguments: Vec<ExprId>,
}

/// The attributes of tagged types and members, for those that have one that a use must heed.
#[derive(Default)]
pub struct Notes {
    pub tags: HashMap<Type, Attributes>,
    pub fields: HashMap<FieldId, Attributes>,
}

impl Attributes {
    pub fn concerns_uses(&self) -> bool {
        self.deprecated.is_some() || self.unavailable.is_some() || self.flags.contains(AttributeFlags::NODISCARD)
    }

    /// Adds those of a later declaration.
    pub fn merge(&mut self, later: &Self) {
        self.flags |= later.flags;
        self.nonnull |= later.nonnull;
        let added = Vec::from_iter(later.claimed.iter().filter(|it| !self.claimed.contains(it)).cloned());
        self.claimed.extend(added);
        self.target = later.target.or(self.target);
        self.options = later.options.clone().or(self.options.take());
        self.align = self.align.max(later.align);
        macro_rules! keep_first {
            ($($field:ident)*) => { $(self.$field = self.$field.or(later.$field);)* };
        }
        keep_first!(space asm_name section alias visibility tls_model constructor destructor interrupt call_error call_warning deprecated unavailable format);
    }
}

impl Checker<'_> {
    fn attribute_name(&self, attribute: &Attribute) -> String {
        without_underscores(&self.text(attribute.name)).to_string()
    }

    /// Reports attributes that stand where they mean nothing.
    pub fn ignore_attributes(&mut self, attributes: &[Attribute]) {
        for attribute in attributes {
            let message = msg!("'{0}' attribute ignored", self.attribute_name(attribute));
            match attribute.iso {
                true => self.pedwarn(Warning::Attributes, attribute.location, message),
                false => self.warning(Warning::Attributes, attribute.location, message),
            }
        }
    }

    fn bad_argument<T>(&mut self, attribute: &Attribute) -> Option<T> {
        self.error(
            attribute.location,
            msg!("invalid arguments for the '{0}' attribute", self.attribute_name(attribute)),
        );
        None
    }

    /// The one argument, which is a string. If `optional`, no argument counts as an empty one.
    fn text_argument(&mut self, attribute: &Attribute, optional: bool) -> Option<Symbol> {
        match attribute.arguments[..] {
            [] if optional => Some(Symbol::EMPTY),
            [only] if let Some(text) = self.literal_text(only).map(<[u8]>::to_vec) => Some(self.names.intern(text)),
            [only] if attribute.iso && matches!(self.tree[only].kind, ExprKind::String(_)) => Some(Symbol::EMPTY),
            _ => self.bad_argument(attribute),
        }
    }

    fn choice_argument<T>(&mut self, attribute: &Attribute, choose: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let word = self.text_argument(attribute, false)?;
        choose(&self.text(word)).or_else(|| self.bad_argument(attribute))
    }

    fn number_argument<T: TryFrom<i128>>(&mut self, attribute: &Attribute, index: usize) -> Option<T> {
        let Some(&argument) = attribute.arguments.get(index) else { return self.bad_argument(attribute) };
        let number = self.integer_constant(argument, msg!("the argument of '{0}'", self.attribute_name(attribute)))?;
        number.try_into().ok().or_else(|| self.bad_argument(attribute))
    }

    /// The alignment that `_Alignas` or `aligned` asks for, or zero.
    pub fn requested_alignment(&mut self, expr: ExprId) -> Option<u32> {
        let (align, location) = (self.integer_constant(expr, msg!("requested alignment"))?, self.location(expr));
        if align < 0 || align.count_ones() > 1 {
            self.error(location, msg!("requested alignment '{0}' is not a positive power of 2", align));
        } else if align > MAX_ALIGN {
            self.error(location, msg!("requested alignment '{0}' exceeds maximum {1}", align, MAX_ALIGN));
        } else {
            return Some(align as u32);
        }
        None
    }

    /// What a kind of declaration counts as, for the attributes on it.
    pub(super) fn subjects(&self, kind: DeclKind, ty: Type) -> Subjects {
        let subject = match kind {
            DeclKind::Variable(Storage::Automatic) => Subjects::AUTOMATIC,
            DeclKind::Variable(_) => Subjects::STATIC,
            DeclKind::Parameter => Subjects::PARAMETER,
            DeclKind::Function => Subjects::FUNCTION,
            DeclKind::Typedef => Subjects::TYPEDEF,
            DeclKind::Enumerator => Subjects::ENUMERATOR,
        };
        subject | self.callable(ty)
    }

    pub(super) fn callable(&self, ty: Type) -> Subjects {
        let mut layers = std::iter::successors(Some(ty), |&ty| self.types().pointee(ty).or(self.types().element(ty)));
        if layers.any(|ty| self.types().is_function(ty)) { Subjects::CALLABLE } else { Subjects::empty() }
    }

    /// Checks the attributes written on a `subject`, and sums them up.
    pub fn resolve_attributes<'l>(
        &mut self,
        list: impl IntoIterator<Item = &'l Attribute>,
        subject: Subjects,
    ) -> Attributes {
        let mut resolved = Attributes::default();
        for attribute in list {
            let is_claimed = attribute.info.kind != Kind::Interrupt || self.target.claims_attribute("interrupt");
            if attribute.info.subjects.intersects(subject) && is_claimed {
                self.resolve_attribute(attribute, &mut resolved);
            } else if attribute.info.kind == Kind::StorageOrder {
                self.error(
                    attribute.location,
                    msg!("'scalar_storage_order' is supported only on the definition of a structure or union"),
                );
            } else {
                self.ignore_attributes(std::slice::from_ref(attribute));
            }
        }
        resolved
    }

    fn resolve_attribute(&mut self, attribute: &Attribute, resolved: &mut Attributes) -> Option<()> {
        let (count, is_bare) = (attribute.arguments.len(), attribute.arguments.is_empty());
        match attribute.info.kind {
            Kind::Flag(flags) => {
                if flags == AttributeFlags::NODISCARD {
                    self.text_argument(attribute, true)?;
                } else if !is_bare {
                    return self.bad_argument(attribute);
                }
                resolved.flags |= flags;
            }
            // `shaped_type` has applied these two.
            Kind::Hint | Kind::Mode | Kind::VectorSize => {}
            Kind::Refused => self.error(
                attribute.location,
                msg!("the '{0}' attribute is not supported", self.attribute_name(attribute)),
            ),
            Kind::Aligned => {
                let align = match attribute.arguments[..] {
                    [] => self.types().layout.largest_align as u32,
                    [only] => self.requested_alignment(only).filter(|&align| align > 0)?,
                    _ => return self.bad_argument(attribute),
                };
                resolved.align = resolved.align.max(Some(align));
            }
            Kind::AddressSpace(space) if is_bare && resolved.space.is_none_or(|it| it == space) => {
                resolved.space = Some(space)
            }
            Kind::AddressSpace(_) => return self.bad_argument(attribute),
            Kind::Claimed => {
                let numbers = (0..count).map(|index| Some(self.number_argument::<u32>(attribute, index)?.to_string()));
                let text = numbers.collect::<Option<Vec<_>>>()?.join(",");
                resolved.claimed.push((self.attribute_name(attribute), Some(text).filter(|_| !is_bare)));
            }
            Kind::Alias => resolved.alias = self.text_argument(attribute, false),
            Kind::Weakref => {
                resolved.flags |= AttributeFlags::WEAKREF;
                resolved.alias = self.text_argument(attribute, true).filter(|_| !is_bare).or(resolved.alias);
            }
            Kind::CallError => resolved.call_error = self.text_argument(attribute, false),
            Kind::CallWarning => resolved.call_warning = self.text_argument(attribute, false),
            Kind::Cleanup => match attribute.arguments[..] {
                [function] if self.types().is_function(self.ty(function)) => resolved.cleanup = Some(function),
                _ => return self.bad_argument(attribute),
            },
            Kind::Constructor => {
                resolved.constructor = if is_bare { Some(u16::MAX) } else { self.number_argument(attribute, 0) }
            }
            Kind::Destructor => {
                resolved.destructor = if is_bare { Some(u16::MAX) } else { self.number_argument(attribute, 0) }
            }
            Kind::Deprecated => resolved.deprecated = self.text_argument(attribute, true),
            Kind::Unavailable => resolved.unavailable = self.text_argument(attribute, true),
            Kind::Format => resolved.format = self.format_attribute(attribute),
            Kind::Interrupt => resolved.interrupt = self.text_argument(attribute, true),
            Kind::Nonnull if is_bare => resolved.nonnull = u32::MAX,
            Kind::Nonnull => {
                for index in 0..count {
                    resolved.nonnull |=
                        1u32.checked_shl(self.number_argument::<u32>(attribute, index)?.wrapping_sub(1)).unwrap_or(0);
                }
            }
            Kind::Optimize => {
                let word = |&argument: &ExprId| match self.literal_text(argument) {
                    Some(text) => Some(String::from_utf8_lossy(text).into_owned()),
                    None => self.int_value(argument).map(|level| level.to_string()),
                };
                let words = attribute.arguments.iter().map(word).collect::<Option<Vec<_>>>().filter(|_| !is_bare);
                let words = words.or_else(|| self.bad_argument(attribute))?;
                let before = resolved.options.take().or_else(|| self.pragmas.options.clone());
                resolved.options = Some(self.tuned_options(before, &words, Warning::Attributes, attribute.location));
            }
            Kind::Section => resolved.section = self.text_argument(attribute, false),
            Kind::StorageOrder => {
                let big_endian = self.choice_argument(attribute, |order| {
                    ["little-endian", "big-endian"].iter().position(|&known| known == order)
                })? == 1;
                resolved.flags.set(AttributeFlags::REVERSE_ORDER, big_endian != self.types().layout.big_endian);
            }
            Kind::Target => {
                let text = self.text_argument(attribute, false)?;
                match self.unit_target.variant(&self.text(text), self.options) {
                    Ok(_) => resolved.target = Some(text),
                    Err(reason) => self.error(attribute.location, msg!("invalid 'target' attribute: {0}", reason)),
                }
            }
            Kind::TlsModel => resolved.tls_model = self.choice_argument(attribute, Named::from_name),
            Kind::Visibility => resolved.visibility = self.choice_argument(attribute, Named::from_name),
        }
        Some(())
    }

    fn format_attribute(&mut self, attribute: &Attribute) -> Option<FormatAttribute> {
        let (format, first_argument) = (self.number_argument(attribute, 0)?, self.number_argument(attribute, 1)?);
        let scanf = match without_underscores(&self.text(attribute.word)).trim_start_matches("gnu_") {
            "printf" => false,
            "scanf" => true,
            _ => return None,
        };
        Some(FormatAttribute { scanf, format, first_argument })
    }

    /// Applies the attributes that stand inside a declarator to the type built so far. Those in GNU's syntax that
    /// cannot apply to a type are added to `passed_on`, for the declaration.
    pub(super) fn attributed_type(&mut self, ty: Type, list: &[Attribute], passed_on: &mut Vec<Attribute>) -> Type {
        if list.is_empty() {
            return ty;
        }
        let is_own = |attribute: &&Attribute| {
            attribute.standard || attribute.info.subjects.contains(Subjects::TYPE) && !is_unused(attribute)
        };
        passed_on.extend(list.iter().filter(|attribute| !is_own(attribute)).cloned());
        let ty = self.shaped_type(ty, list);
        let resolved = self.resolve_attributes(list.iter().filter(is_own), Subjects::TYPE | self.callable(ty));
        self.variant_with(ty, &resolved)
    }

    /// The variant of `ty` that a typedef or type name with these attributes stands for.
    pub(super) fn variant_with(&mut self, ty: Type, attributes: &Attributes) -> Type {
        let mut variant = self.types().variant(ty);
        variant.align = attributes.align.or(variant.align);
        variant.may_alias |= attributes.flags.contains(AttributeFlags::MAY_ALIAS);
        variant.transparent_union |= attributes.flags.contains(AttributeFlags::TRANSPARENT_UNION);
        self.tree.types.with_variant(ty, variant)
    }

    /// Applies the attributes that make a different type.
    pub(super) fn shaped_type(&mut self, mut ty: Type, list: &[Attribute]) -> Type {
        for attribute in list {
            let shaped = match attribute.info.kind {
                _ if ty.is_error() => break,
                Kind::Mode => self.type_with_mode(ty, attribute),
                Kind::VectorSize => {
                    self.number_argument(attribute, 0).and_then(|bytes| self.vector_type(ty, bytes, attribute))
                }
                _ => continue,
            };
            let variant = Variant { typedef: None, align: None, ..self.types().variant(ty) };
            let shaped = self.tree.types.with_variant(shaped.unwrap_or(Type::ERROR), variant);
            ty = self.tree.types.qualified(shaped, ty.qualifiers());
        }
        ty
    }

    fn vector_type(&mut self, element: Type, bytes: u64, attribute: &Attribute) -> Option<Type> {
        let types = self.types();
        let size = types.fixed_size(element).filter(|_| types.is_real(element) && !types.is_bool(element));
        let Some(lanes) = size.filter(|&size| bytes.is_multiple_of(size)).map(|size| bytes / size) else {
            self.error(
                attribute.location,
                msg_plural!(
                    bytes,
                    "a vector of {0} byte cannot be made of '{1}'",
                    "a vector of {0} bytes cannot be made of '{1}'",
                    bytes,
                    self.spell(element)
                ),
            );
            return None;
        };
        if !lanes.is_power_of_two() || lanes > MAX_LANES {
            self.error(
                attribute.location,
                msg!("the number of vector components, {0}, is not a power of two up to {1}", lanes, MAX_LANES),
            );
            return None;
        }
        let element = types.int_kind(element).map_or(types.main(element), Type::int);
        Some(self.tree.types.intern(TypeKind::Vector { element, lanes: lanes as u32 }))
    }

    fn type_with_mode(&mut self, ty: Type, attribute: &Attribute) -> Option<Type> {
        let (types, name) = (self.types(), without_underscores(&self.text(attribute.word)).to_string());
        let mode = match name.as_str() {
            "byte" => Some(Mode::QI),
            "word" | "unwind_word" | "libgcc_cmp_return" | "libgcc_shift_count" => Some(types.layout.word),
            "pointer" => Some(types.layout.pointer),
            _ if types.is_complex(ty) => Mode::parse(&name.replace('C', "F")),
            _ => Mode::parse(&name),
        };
        let (part, lane) = (types.element(ty).filter(|_| types.is_complex(ty)), mode.unwrap_or(Mode::VOID).element());
        let scalar = if types.is_float(part.unwrap_or(ty)) {
            let kinds = [FloatKind::Float16, FloatKind::Float, FloatKind::Double, FloatKind::LongDouble];
            kinds
                .map(Type::float)
                .into_iter()
                .find(|&candidate| types.mode(candidate) == lane && types.is_available(candidate))
        } else if types.is_integer(ty) && lane.is_int() {
            types.int_of_bits(lane.bits(), types.is_signed(ty))
        } else {
            Some(ty).filter(|_| types.is_pointer(ty) && lane == types.layout.pointer)
        };
        match (scalar, mode) {
            (Some(scalar), Some(mode)) if mode.is_vector() => self.vector_type(scalar, mode.bytes().into(), attribute),
            (Some(scalar), _) if part.is_some() => Some(self.complex_of(scalar)),
            (Some(scalar), _) => Some(scalar),
            (None, _) => {
                self.error(
                    attribute.location,
                    msg!("mode '{0}' cannot be applied to type '{1}'", name, self.spell(ty)),
                );
                None
            }
        }
    }

    /// Records that an identifier was used, and heeds its attributes.
    pub fn note_use(&mut self, decl: DeclId, location: Location) {
        self.tree[decl].flags |=
            if self.unevaluated { DeclFlags::USED } else { DeclFlags::USED | DeclFlags::EVALUATED };
        let data = &self.tree[decl];
        if data.attributes.concerns_uses() {
            self.heed(&data.attributes.clone(), (data.name, data.location), location);
        }
        let data = &self.tree[decl];
        if data.linkage == Linkage::Internal && !self.unevaluated && !data.flags.contains(DeclFlags::CONSTEXPR) {
            self.inline_fault(location, |checker, function| {
                msg!(
                    "'{0}' is static but used in inline function '{1}' which is not static",
                    checker.name_of(decl),
                    function
                )
            });
        }
    }

    pub fn note_member_use(&mut self, field: FieldId, location: Location) {
        if let Some(attributes) = self.notes.fields.get(&field).cloned() {
            self.heed(&attributes, (self.types()[field].name, self.types()[field].location), location);
        }
    }

    /// Reports the use of something that is deprecated or unavailable.
    pub(super) fn heed(
        &mut self,
        attributes: &Attributes,
        (name, declared): (Option<Symbol>, Location),
        location: Location,
    ) {
        let reason =
            |text: Symbol| if text == Symbol::EMPTY { String::new() } else { format!(": {}", self.text(text)) };
        let diagnostic = match (attributes.unavailable, attributes.deprecated) {
            (Some(text), _) => {
                Diagnostic::error(location, msg!("'{0}' is unavailable{1}", self.text(name), reason(text)))
            }
            (_, Some(text)) => Diagnostic::warning(
                Warning::DeprecatedDeclarations,
                location,
                msg!("'{0}' is deprecated{1}", self.text(name), reason(text)),
            ),
            _ => return,
        };
        self.diagnostics.report(diagnostic.with_note(declared, msg!("declared here")));
    }
}

fn is_unused(attribute: &Attribute) -> bool {
    attribute.info.kind == Kind::Flag(AttributeFlags::UNUSED)
}
