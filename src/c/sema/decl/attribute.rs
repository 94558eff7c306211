//! Applies attributes to declarations and types.

use crate::c::attributes::{AttributeInfo, AttributeKind as Kind, Subjects, without_underscores};
use crate::c::sema::Checker;
use crate::c::token::Symbol;
use crate::c::tree::{AttributeFlags, Attributes, DeclKind, ExprId, ExprKind, FormatAttribute, Storage};
use crate::c::types::Type;
use crate::diagnostics::{Warning, msg};
use crate::support::named::Named;
use crate::support::source::Location;

/// The greatest alignment that an object file can hold.
const MAX_ALIGN: i128 = 1 << 28;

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

    pub(super) fn number_argument<T: TryFrom<i128>>(&mut self, attribute: &Attribute, index: usize) -> Option<T> {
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
        let is_bare = attribute.arguments.is_empty();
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
            Kind::Aligned => resolved.align = resolved.align.max(self.aligned_attribute(attribute)),
            Kind::AddressSpace(space) if is_bare && resolved.space.is_none_or(|it| it == space) => {
                resolved.space = Some(space)
            }
            Kind::AddressSpace(_) => return self.bad_argument(attribute),
            Kind::Claimed => resolved.claimed.push(self.claimed_attribute(attribute)?),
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
            Kind::Constructor => resolved.constructor = self.priority(attribute),
            Kind::Destructor => resolved.destructor = self.priority(attribute),
            Kind::Deprecated => resolved.deprecated = self.text_argument(attribute, true),
            Kind::Unavailable => resolved.unavailable = self.text_argument(attribute, true),
            Kind::Format => resolved.format = self.format_attribute(attribute),
            Kind::Interrupt => resolved.interrupt = self.text_argument(attribute, true),
            Kind::Nonnull => resolved.nonnull |= self.nonnull_attribute(attribute)?,
            Kind::Optimize => self.optimize_attribute(attribute, resolved)?,
            Kind::Section => resolved.section = self.text_argument(attribute, false),
            Kind::StorageOrder => resolved.flags.set(AttributeFlags::REVERSE_ORDER, self.is_reverse_order(attribute)?),
            Kind::Target => resolved.target = Some(self.target_attribute(attribute)?),
            Kind::TlsModel => resolved.tls_model = self.choice_argument(attribute, Named::from_name),
            Kind::Visibility => resolved.visibility = self.choice_argument(attribute, Named::from_name),
        }
        Some(())
    }

    fn aligned_attribute(&mut self, attribute: &Attribute) -> Option<u32> {
        match attribute.arguments[..] {
            [] => Some(self.types().layout.largest_align as u32),
            [only] => self.requested_alignment(only).filter(|&align| align > 0),
            _ => self.bad_argument(attribute),
        }
    }

    /// Its name, and its arguments with commas between them.
    fn claimed_attribute(&mut self, attribute: &Attribute) -> Option<(String, Option<String>)> {
        let indexes = 0..attribute.arguments.len();
        let numbers = indexes.map(|index| Some(self.number_argument::<u32>(attribute, index)?.to_string()));
        let text = numbers.collect::<Option<Vec<_>>>()?.join(",");
        Some((self.attribute_name(attribute), Some(text).filter(|text| !text.is_empty())))
    }

    fn priority(&mut self, attribute: &Attribute) -> Option<u16> {
        if attribute.arguments.is_empty() { Some(u16::MAX) } else { self.number_argument(attribute, 0) }
    }

    /// A bit for each parameter.
    fn nonnull_attribute(&mut self, attribute: &Attribute) -> Option<u32> {
        let all = if attribute.arguments.is_empty() { u32::MAX } else { 0 };
        (0..attribute.arguments.len()).try_fold(all, |bits, index| {
            let position = self.number_argument::<u32>(attribute, index)?;
            Some(bits | 1u32.checked_shl(position.wrapping_sub(1)).unwrap_or(0))
        })
    }

    fn optimize_attribute(&mut self, attribute: &Attribute, resolved: &mut Attributes) -> Option<()> {
        let word = |&argument: &ExprId| match self.literal_text(argument) {
            Some(text) => Some(String::from_utf8_lossy(text).into_owned()),
            None => self.int_value(argument).map(|level| level.to_string()),
        };
        let words = attribute.arguments.iter().map(word).collect::<Option<Vec<_>>>();
        let words = words.filter(|words| !words.is_empty()).or_else(|| self.bad_argument(attribute))?;
        let before = resolved.options.take().or_else(|| self.pragmas.options.clone());
        resolved.options = Some(self.tuned_options(before, &words, Warning::Attributes, attribute.location));
        Some(())
    }

    fn is_reverse_order(&mut self, attribute: &Attribute) -> Option<bool> {
        let is_big_endian =
            |order: &str| (order == "big-endian" || order == "little-endian").then_some(order == "big-endian");
        Some(self.choice_argument(attribute, is_big_endian)? != self.types().layout.big_endian)
    }

    fn target_attribute(&mut self, attribute: &Attribute) -> Option<Symbol> {
        let text = self.text_argument(attribute, false)?;
        if let Err(reason) = self.unit_target.variant(&self.text(text), self.options) {
            self.error(attribute.location, msg!("invalid 'target' attribute: {0}", reason));
            return None;
        }
        Some(text)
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
}

fn is_unused(attribute: &Attribute) -> bool {
    attribute.info.kind == Kind::Flag(AttributeFlags::UNUSED)
}
