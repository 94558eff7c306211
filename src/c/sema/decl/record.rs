//! Structures and unions.

use super::tag::TagDefinition;
use super::{Attribute, Context, Declarator, Specifiers, TagKind, TagUse};
use crate::c::attributes::Subjects;
use crate::c::sema::{Checker, Name};
use crate::c::tree::{AttributeFlags, Attributes, BinaryOp, Comparison, ExprId};
use crate::c::types::{FieldId, IntKind, Length, Member, RecordId, Size, Type, TypeKind};
use crate::diagnostics::msg;
use crate::options::Standard;
use crate::support::source::Location;

/// Whatever walks an object recurses this deeply, and typedefs get round the parser's limit.
const MOST_LEVELS: u32 = 10_000;

pub struct RecordBuilder {
    definition: TagDefinition,
    members: Vec<Member>,
    /// The attributes that uses must heed, with the index of their member.
    notes: Vec<(usize, Attributes)>,
}

impl Checker<'_> {
    pub fn begin_record(&mut self, kind: TagKind, tag: Option<Name>, location: Location) -> RecordBuilder {
        RecordBuilder { definition: self.begin_tag(kind, tag, None, location), members: Vec::new(), notes: Vec::new() }
    }

    /// A member declaration without declarators.
    pub fn add_anonymous_member(&mut self, builder: &mut RecordBuilder, specifiers: &Specifiers, location: Location) {
        let is_untagged = self.types().record(specifiers.ty).is_some_and(|record| record.tag.is_none());
        if specifiers.tag == Some(TagUse::Definition) && is_untagged {
            self.require(Standard::C11, location, || msg!("unnamed structs and unions"));
            self.add_member(builder, specifiers, Declarator::new(specifiers.location), None);
        } else if !specifiers.ty.is_error() {
            self.pedwarn(None, location, msg!("declaration does not declare anything"));
        }
    }

    pub fn add_member(
        &mut self,
        builder: &mut RecordBuilder,
        specifiers: &Specifiers,
        mut declarator: Declarator,
        width: Option<ExprId>,
    ) {
        let (mut ty, name, location) =
            (self.declared_type(Context::Member, specifiers, &mut declarator), declarator.name, declarator.location);
        if specifiers.storage.is_some()
            || specifiers.thread
            || specifiers.constexpr
            || specifiers.inline
            || specifiers.noreturn
        {
            self.error(specifiers.location, msg!("a member cannot have a storage class or function specifier"));
        }
        let types = self.types();
        let fault = if types.is_function(ty) {
            Some(msg!("field '{0}' declared as a function", self.text(name)))
        } else if types.sizeless(ty).is_some() {
            Some(msg!("field '{0}' cannot have the sizeless type '{1}'", self.text(name), self.spell(ty)))
        } else if !types.is_complete(ty) && types.length(ty) != Some(Length::Unknown) {
            Some(msg!("field '{0}' has incomplete type", self.text(name)))
        } else if types.depth(ty) > MOST_LEVELS {
            Some(msg!("field '{0}' has more than {1} levels of members and elements", self.text(name), MOST_LEVELS))
        } else if types.is_variably_modified(ty) && self.at_file_scope() {
            Some(msg!("variably modified '{0}' at file scope", self.text(name)))
        } else {
            (width.is_some() && specifiers.align.is_some())
                .then(|| msg!("alignment specified for bit-field '{0}'", self.text(name)))
        };
        if let Some(message) = fault {
            self.error(location, message);
            ty = Type::ERROR;
        } else if self.types().is_variably_modified(ty) {
            self.pedantic(location, msg!("a member of a structure or union cannot have a variably modified type"));
        }
        let attributes = self
            .resolve_attributes(Self::all_attributes(specifiers, &declarator), Subjects::MEMBER | self.callable(ty));
        let align = attributes.align.max(self.specified_alignment(specifiers.align, ty, location));
        let mut member = Member {
            name,
            ty,
            location,
            width: None,
            packed: attributes.flags.contains(AttributeFlags::PACKED),
            align,
        };
        member.width = width.and_then(|width| self.bit_width(&member, width));
        if attributes.concerns_uses() {
            builder.notes.push((builder.members.len(), attributes));
        }
        builder.members.push(member);
    }

    fn bit_width(&mut self, member: &Member, width: ExprId) -> Option<u8> {
        let (name, ty, location) = (self.text(member.name).into_owned(), member.ty, member.location);
        let width =
            self.integer_constant(width, msg!("the width of bit-field '{0}'", name)).filter(|_| !ty.is_error())?;
        let message = match self.types().int_kind(ty).filter(|_| !ty.is_atomic()) {
            None => msg!("bit-field '{0}' has invalid type", name),
            _ if width < 0 => msg!("negative width in bit-field '{0}'", name),
            _ if width == 0 && member.name.is_some() => msg!("zero width for bit-field '{0}'", name),
            _ if width > self.types().precision(ty).into() => msg!("width of '{0}' exceeds its type", name),
            Some(kind) => {
                if !matches!(kind, IntKind::Int | IntKind::UnsignedInt | IntKind::Bool) {
                    self.require(Standard::C99, location, || msg!("the type of bit-field '{0}'", name));
                }
                return Some(width as u8);
            }
        };
        self.error(location, message);
        None
    }

    pub fn finish_record(&mut self, mut builder: RecordBuilder, attributes: &[Attribute]) -> Type {
        let (ty, location) = (builder.definition.ty, builder.definition.location);
        let TypeKind::Record(id) = self.types().kind(ty) else { return Type::ERROR };
        let resolved = self.resolve_attributes(attributes, Subjects::TAG);
        self.check_members(id, &builder.members, location);
        builder.members.iter_mut().for_each(|member| member.packed |= resolved.flags.contains(AttributeFlags::PACKED));
        self.tree.types.lay_out(id, &builder.members, resolved.align.unwrap_or(1), self.pragmas.pack);
        if self.types().fixed_size(ty).is_some_and(|size| u128::from(size) > self.types().layout.pointer.mask() >> 1) {
            self.error(location, msg!("type '{0}' is too large", self.spell(ty)));
            self.tree.types[id].size = Size::Fixed(0);
        }
        let record = &mut self.tree.types[id];
        record.transparent_union = record.is_union && resolved.flags.contains(AttributeFlags::TRANSPARENT_UNION);
        record.may_alias = resolved.flags.contains(AttributeFlags::MAY_ALIAS);
        record.reverse_order = resolved.flags.contains(AttributeFlags::REVERSE_ORDER);
        let fields = record.fields.clone();
        self.notes.fields.extend(builder.notes.into_iter().map(|(index, attributes)| (fields[index], attributes)));
        fields.iter().for_each(|&field| self.index_member(id, field, field));
        self.place_variable_members(id, &fields, &builder.members, location);
        self.finish_tag(builder.definition, resolved)
    }

    fn check_members(&mut self, id: RecordId, members: &[Member], location: Location) {
        let is_union = self.types()[id].is_union;
        let named = members.iter().filter(|member| member.name.is_some() || member.width.is_none()).count();
        if named == 0 {
            self.pedantic(location, msg!("the structure or union has no named members"));
        }
        for (index, &Member { ty, location, .. }) in members.iter().enumerate() {
            if self.types().length(ty) != Some(Length::Unknown) {
                if !is_union && self.types().record(ty).is_some_and(|inner| inner.has_flexible_array) {
                    self.pedantic(location, msg!("invalid use of structure with flexible array member"));
                }
            } else if is_union {
                self.error(location, msg!("flexible array member in union"));
            } else if index + 1 < members.len() {
                self.error(location, msg!("flexible array member not at end of struct"));
            } else if named == 1 {
                self.error(location, msg!("flexible array member in a struct with no named members"));
            } else {
                self.require(Standard::C99, location, || msg!("flexible array members"));
            }
        }
    }

    /// Makes the names of `field`, or those inside it if it is anonymous, lead from `record` to `through`.
    fn index_member(&mut self, record: RecordId, field: FieldId, through: FieldId) {
        let data = self.types()[field];
        if let Some(name) = data.name {
            if self.members.insert((record, name), through).is_some() {
                self.error(data.location, msg!("duplicate member '{0}'", self.text(name)));
            }
        } else if let Some(inner) = self.types().record(data.ty).map(|inner| inner.fields.clone()) {
            inner.into_iter().for_each(|field| self.index_member(record, field, through));
        }
    }

    /// Computes at run time the size of a record with a member of variable size, and the offsets from that member on.
    /// As in GCC, bit-fields after it follow one another whatever units they straddle.
    fn place_variable_members(&mut self, id: RecordId, fields: &[FieldId], members: &[Member], location: Location) {
        let Some(first) = fields.iter().position(|&field| self.types().has_variable_size(self.types()[field].ty))
        else {
            return;
        };
        let (size_t, is_union) = (self.types().size_t(), self.types()[id].is_union);
        let start = match self.types()[id].size {
            Size::Fixed(size) if is_union => size,
            _ => self.types()[fields[first]].offset,
        };
        let mut end = self.int(start.into(), size_t, location);
        // The bits that bit-fields have taken of the byte before `end`, if not all.
        let mut taken = 0;
        for (index, (&field, member)) in fields.iter().zip(members).enumerate().skip(first) {
            let data = self.types()[field];
            let (align, start) = match member.width {
                Some(0) => (self.types().align(data.ty).max(member.align.unwrap_or(1)), 0),
                Some(_) if member.align.is_none() => (1, if is_union { 0 } else { taken }),
                _ => (data.align, 0),
            };
            let bits = member.width.map(|width| start + width);
            taken = bits.unwrap_or(0) % 8;
            let size = match bits {
                None if self.types().is_complete(data.ty) => self.size_of(data.ty, size_t, location),
                _ => self.int(bits.unwrap_or(0).div_ceil(8).into(), size_t, location),
            };
            if is_union {
                end = self.greater(end, size, location);
                continue;
            }
            if index > first {
                let shared_byte = self.int((start > 0).into(), size_t, location);
                let free = self.binary(BinaryOp::Subtract, end, shared_byte, location);
                let offset = self.rounded_up(free, align, location);
                let variable = self.size_variable(offset);
                let data = &mut self.tree.types[field];
                (data.offset, data.offset_variable) = (0, Some(variable));
                data.bits.iter_mut().for_each(|bits| bits.start = start);
                end = self.load_variable(variable, location);
            }
            end = self.binary(BinaryOp::Add, end, size, location);
        }
        let size = self.rounded_up(end, self.types()[id].align, location);
        self.tree.types[id].size = Size::Variable(self.size_variable(size));
    }

    fn greater(&mut self, one: ExprId, other: ExprId, location: Location) -> ExprId {
        let variable = self.size_variable(one);
        let one = self.load_variable(variable, location);
        let test = self.compare(Comparison::Greater, one, other, Type::INT, location);
        self.select(test, one, other, location)
    }

    fn rounded_up(&mut self, bytes: ExprId, align: u32, location: Location) -> ExprId {
        let ty = self.ty(bytes);
        let (slack, mask) = (self.int(i128::from(align) - 1, ty, location), self.int(-i128::from(align), ty, location));
        let padded = self.binary(BinaryOp::Add, bytes, slack, location);
        self.binary(BinaryOp::And, padded, mask, location)
    }
}
